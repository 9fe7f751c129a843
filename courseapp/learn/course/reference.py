"""The bodies of /reference/ and /glossary/."""

from dataclasses import dataclass
from itertools import groupby

from django.template.loader import render_to_string

from courseapp.engine.content.cache import built_once
from courseapp.engine.content.files import ContentError
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.learn.course.directives import experiment
from courseapp.learn.course.facts import load_facts
from courseapp.learn.course.field_guide import Entry
from courseapp.learn.course.glossary import Term, load_terms
from courseapp.learn.course.helpers_api import Helper, load_helpers
from courseapp.learn.course.lessons import find_text
from courseapp.learn.course.markup import render_markdown
from courseapp.learn.course.rendering import Renderer
from courseapp.learn.course.tables import render_table


@dataclass(frozen=True)
class Passage:
    url: str
    # Inline Markdown.
    title: str


@built_once
def reference_body() -> str:
    helpers = [
        (helper, render_markdown(helper.doc), _example(helper))
        for helper in load_helpers().values()
    ]
    tables = [(each, render_table(each.title, each.rows)) for each in load_facts().tables.values()]
    entries = [Entry(rule) for rule in RULES.values()]
    context = {"helpers": helpers, "tables": tables, "entries": entries}
    return render_to_string("course/reference_body.html", context)


@built_once
def glossary_body() -> str:
    terms = sorted(load_terms(), key=lambda term: term.term.casefold())
    letters = [
        (letter, [(term, taught_in(term)) for term in group])
        for letter, group in groupby(terms, key=lambda term: term.term[0].upper())
    ]
    return render_to_string("course/glossary_body.html", {"letters": letters})


def taught_in(term: Term) -> Passage | None:
    """None if the term names no passage, or one that does not exist."""
    slug, _, anchor = (term.see or "").partition("#")
    lesson = find_text(slug)
    if lesson is None:
        return None
    titles = {"": lesson.short_title} | {each.anchor: each.title for each in lesson.sections}
    if anchor not in titles:
        return None
    url = f"{lesson.url}#{anchor}".removesuffix("#")
    return Passage(url, f"{lesson.label}: {titles[anchor]}")


def _example(helper: Helper) -> str:
    renderer = Renderer(
        helper.example_file, next(iter(DIALECTS.values())), {"experiment": experiment}
    )
    html = renderer.render(helper.example())
    if renderer.problems:
        raise ContentError(*renderer.problems)
    return html
