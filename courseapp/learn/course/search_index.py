"""Everything that can be searched for, as plain text. Building it plays no scenario."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.urls import reverse

from courseapp import paths
from courseapp.engine.content.cache import built_once
from courseapp.engine.content.files import Authored, ContentError, Document, read_yaml
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.learn.course.blocks import Block, Code, Heading, Prose, walk
from courseapp.learn.course.facts import load_facts
from courseapp.learn.course.field_guide import Entry
from courseapp.learn.course.frameworks import load_entries
from courseapp.learn.course.glossary import load_terms
from courseapp.learn.course.helpers_api import load_helpers
from courseapp.learn.course.lessons import Lesson, load_texts
from courseapp.learn.course.markup import FACT, plain_text, render_markdown
from courseapp.learn.course.passages import find_passage


@dataclass(frozen=True)
class Page:
    url: str
    # Where it lives: a lesson, the glossary or a part of the reference.
    source: str
    title: str
    text: str
    # Other names for it, which count as much as its title.
    names: str = ""
    # Searched but not quoted: code, and fields as the other dialects spell them.
    unquoted: str = ""
    # The glossary's words for which this is the passage to read, in lower case.
    teaches: tuple[str, ...] = ()
    # The problems that it answers, in everyday words.
    symptoms: str = ""


class SearchWords(Authored):
    synonyms: list[str] = []
    # By `slug#anchor`.
    sections: dict[str, list[str]] = {}


@built_once
def load_search_words() -> SearchWords:
    file = paths.LESSONS / "symptoms.yaml"
    document = read_yaml(file) if file.exists() else Document(file, None)
    words = document.validate(SearchWords)
    unknown = [("sections", key) for key in words.sections if not find_passage(key)]
    if unknown:
        raise ContentError(*(document.problem(at, "there is no such section") for at in unknown))
    return words


@built_once
def searchable_pages() -> list[Page]:
    passages = (page for lesson in load_texts() for page in _passages(lesson))
    return [*passages, *_terms(), *_reference()]


def _passages(lesson: Lesson) -> Iterator[Page]:
    sections: list[tuple[str, str, list[Block]]] = [
        (lesson.url, lesson.title, [Prose(0, lesson.summary)])
    ]
    for block in walk(lesson.blocks):
        if isinstance(block, Heading):
            sections.append((f"{lesson.url}#{block.anchor}", block.title, []))
        else:
            sections[-1][2].append(block)
    for id, entry in load_entries().get(lesson.slug, {}).items():
        url = f"{lesson.url}?framework={id}#in-your-framework"
        sections.append((url, f"{entry.label}: {entry.title}", entry.blocks))
    source = f"{lesson.label}: {lesson.short_title}"
    for url, title, blocks in sections:
        prose = "\n\n".join(block.text for block in blocks if isinstance(block, Prose))
        code = [block.source for block in blocks if isinstance(block, Code)]
        unquoted = " ".join([*code, *_spellings(prose)])
        see = lesson.slug + url.removeprefix(lesson.url)
        terms = (term for term in load_terms() if term.see == see)
        taught = tuple(name.casefold() for term in terms for name in (term.term, *term.also))
        names, symptoms = " ".join(taught), " ".join(load_search_words().sections.get(see, []))
        yield Page(url, source, _plain(title), _plain(prose), names, unquoted, taught, symptoms)


def _spellings(prose: str) -> Iterable[str]:
    facts = load_facts().by_id
    named = (facts[name] for name, _ in re.findall(FACT, prose) if name in facts)
    return [value for fact in named for value in fact.values.values()]


def _terms() -> Iterator[Page]:
    for term in load_terms():
        url = f"{reverse('course:glossary')}#{term.id}"
        yield Page(url, "Glossary", term.term, _plain(term.definition), " ".join(term.also))


def _reference() -> Iterator[Page]:
    url = reverse("course:reference")
    for name, helper in load_helpers().items():
        prose = [block.text for block in helper.example() if isinstance(block, Prose)]
        text = _plain("\n\n".join([helper.doc, *prose]))
        yield Page(f"{url}#{name}", "Helpers", name, text, unquoted=helper.signature)
    for table in load_facts().tables.values():
        rows = (
            f"{row.label}: {', '.join(dict.fromkeys(row.values.values()))}." for row in table.rows
        )
        yield Page(f"{url}#table-{table.id}", "Dialects", table.title, _plain(" ".join(rows)))
    for rule in RULES.values():
        messages = (f"“{wording.template.text}”" for wording in Entry(rule).verbatim)
        text = " ".join([rule.cause, rule.fix, *messages])
        yield Page(f"{url}#rule-{rule.id}", "Rules and errors", rule.title, text, rule.id)


def _plain(markdown: str) -> str:
    return plain_text(render_markdown(markdown, next(iter(DIALECTS.values()))))
