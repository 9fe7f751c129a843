"""Mistakes in the lessons, the glossary and the reference, for `courseapp check`."""

import ast
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from django.core import checks

from courseapp import paths
from courseapp.engine.content.explaining import Location
from courseapp.engine.content.files import ContentError, Document, Problem
from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime.scenarios import load_scenarios, play
from courseapp.learn.course.blocks import Block, Code, walk
from courseapp.learn.course.facts import load_facts, stated_facts
from courseapp.learn.course.frameworks import load_entries
from courseapp.learn.course.glossary import glossary_document, load_terms, terms_by_name
from courseapp.learn.course.helpers_api import load_helpers
from courseapp.learn.course.lessons import Lesson, lesson_folders, load_texts, note_folders
from courseapp.learn.course.links import link_fault
from courseapp.learn.course.markup import MarkupError, render_inline
from courseapp.learn.course.pages import front_matter_problems, lesson_body
from courseapp.learn.course.reference import reference_body, taught_in
from courseapp.learn.course.search_index import load_search_words

# Gives its problems, or raises them as a `ContentError`.
Source = Callable[[], Iterable[Problem]]


def check_lessons(**kwargs: Any) -> list[checks.CheckMessage]:
    return [checks.Error(str(problem), id="course.E001") for problem in content_problems()]


def content_problems() -> list[Problem]:
    # Each stage needs the files of the one before, and would only repeat their problems.
    return (
        _gather(_misnamed_folders, *map(_raised_by, (load_texts, terms_by_name, load_facts)))
        or _gather(
            *map(_raised_by, (load_scenarios, load_search_words, load_entries)), _glossary, _facts
        )
        or _gather(*(_raised_by(partial(_play, name)) for name in load_scenarios()))
        or _gather(_reference, *(partial(_lesson, lesson) for lesson in load_texts()))
    )


def _gather(*sources: Source) -> list[Problem]:
    problems: set[Problem] = set()
    for source in sources:
        try:
            for problem in source():
                problems.add(problem)
        except ContentError as error:
            problems.update(error.problems)
    return sorted(problems)


def _raised_by(load: Callable[[], object]) -> Source:
    def source() -> list[Problem]:
        load()
        return []

    return source


def _misnamed_folders() -> Iterator[Problem]:
    for file in paths.LESSONS.rglob("lesson.md"):
        if file.parent not in lesson_folders() + note_folders():
            yield Problem(file, 1, "name its folder with two digits and the slug: 06-my-lesson")


def _play(scenario: str) -> None:
    """Play a scenario in each dialect, and raise at the first that cannot follow its script."""
    for dialect in DIALECTS.values():
        play(scenario, dialect)


def _lesson(lesson: Lesson) -> Iterator[Problem]:
    yield from front_matter_problems(lesson)
    yield from _snippets(lesson.blocks, lesson.file)
    if [section.anchor for section in lesson.sections if section.level == 2][-1:] != ["recap"]:
        line = lesson.sections[-1].line if lesson.sections else 1
        yield Problem(lesson.file, line, "the last section must be {#recap}")
    seen: dict[Problem, list[str]] = {}
    for dialect in DIALECTS.values():
        renderer = lesson_body(lesson, dialect).renderer
        faults = ((line, link_fault(href, lesson, dialect)) for line, href in renderer.links)
        broken = [Problem(lesson.file, line, fault) for line, fault in faults if fault]
        for problem in dict.fromkeys(renderer.problems + broken):
            seen.setdefault(problem, []).append(dialect.id)
    for problem, ids in seen.items():
        where = "" if len(ids) == len(DIALECTS) else f" (in {', '.join(ids)})"
        yield replace(problem, message=problem.message + where)
    for entry in load_entries().get(lesson.slug, {}).values():
        yield from _snippets([*entry.set_up, *entry.blocks], entry.renderer.file)
        entry.html()
        for line, href in entry.renderer.links:
            if fault := link_fault(href, lesson, entry.renderer.dialect):
                yield Problem(entry.renderer.file, line, fault)


def _snippets(blocks: Iterable[Block], file: Path) -> Iterator[Problem]:
    has_program = False
    for block in walk(blocks):
        if not isinstance(block, Code):
            continue
        if block.language == "output" and not has_program:
            yield Problem(file, block.line, "an output block needs a python block before it")
        if block.language in ("py", "py3", "python3"):
            yield Problem(file, block.line, "name the language `python`, so that the tests run it")
        has_program = block.language in ("python", "javascript")
        if block.language == "python":
            yield from _syntax(block, file)


def _syntax(block: Code, file: Path) -> Iterator[Problem]:
    for dialect_id in DIALECTS:
        if block.by_dialect and dialect_id not in block.by_dialect:
            yield Problem(file, block.line, f"its folder has no {dialect_id}.py")
    for dialect_id, source in (block.by_dialect or {"": block.source}).items():
        try:
            ast.parse(source)
        except SyntaxError as error:
            line = error.lineno or 0
            if dialect_id:
                where = f"line {line} of this part of {dialect_id}.py"
                yield Problem(file, block.line, f"{where} is not Python: {error.msg}")
            else:
                yield Problem(file, block.line + line, f"is not Python: {error.msg}")


def _glossary() -> Iterator[Problem]:
    document = glossary_document()
    for index, term in enumerate(load_terms()):
        yield from _markup(term.definition, document, ("terms", index, "definition"))
        if term.see and taught_in(term) is None:
            yield document.problem(("terms", index, "see"), f"there is no passage '{term.see}'")


def _facts() -> Iterator[Problem]:
    rows = load_facts().by_id
    for document, values in map(stated_facts, DIALECTS.values()):
        for id, value in values.items():
            if id not in rows:
                yield document.problem((id,), f"dialects.yaml has no row '{id}'")
            yield from _markup(value, document, (id,))


def _markup(text: str, document: Document, location: Location) -> Iterator[Problem]:
    try:
        render_inline(text)
    except MarkupError as error:
        yield document.problem(location, str(error))


def _reference() -> Iterator[Problem]:
    for helper in load_helpers().values():
        yield from _snippets(helper.example(), helper.example_file)
    reference_body()
