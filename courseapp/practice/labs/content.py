"""The labs as their author wrote them, under lessons/labs/."""

from dataclasses import dataclass
from pathlib import Path

from django.utils.safestring import SafeString
from pydantic import Field

from courseapp import paths
from courseapp.engine.content.cache import built_once
from courseapp.engine.content.files import Authored, ContentError, read_text, read_yaml
from courseapp.engine.content.parts import fill_parts
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.learn.course.markup import render_inline, render_markdown
from courseapp.practice.labs.scripts import SCRIPTS

# What a starter and a solution hold where the learner's own address goes.
URL_PLACEHOLDER = '"PASTE YOUR BASE URL HERE"'


@dataclass(frozen=True)
class Language:
    id: str
    label: str
    suffix: str
    command: str
    content_type: str


LANGUAGES = {
    "py": Language("python", "Python", "py", "python", "text/x-python"),
    "mjs": Language("javascript", "JavaScript", "mjs", "node", "text/javascript"),
}


class Check(Authored):
    id: str = Field(pattern=r"^[a-z-]+$")
    label: str
    # Shown when the check fails, below the grader's own account of what it saw.
    advice: str
    # A request that the provider refuses under one of these rules fails this check.
    rules: list[str] = []
    # Dialects that lack the feature.
    not_in: list[str] = []

    @property
    def label_html(self) -> SafeString:
        return _inline(self.label)

    @property
    def advice_html(self) -> SafeString:
        return _inline(self.advice)


class _LabFile(Authored):
    title: str
    summary: str
    streamed: bool = False
    requests: int | None = None
    task: str
    checks: list[Check] = Field(min_length=1)
    hints: list[str] = Field(min_length=1)
    notes: dict[str, str] = {}


@dataclass(frozen=True)
class Lab:
    slug: str
    number: int
    title: str
    summary: str
    # Two dialects stream from a path of their own.
    streamed: bool
    # How many a pass takes, where a step limit could fall short of that.
    requests: int | None
    task: SafeString
    checks: list[Check]
    # Markdown, from a nudge to nearly the answer.
    hints: list[str]
    # By dialect id: what is different there.
    notes: dict[str, SafeString]
    folder: Path

    def hints_in(self, dialect_id: str) -> list[SafeString]:
        return [_hint(hint, dialect_id) for hint in self.hints]

    def program(self, file: str, dialect_id: str, base_url: str | None = None) -> str:
        """Return a file such as `starter.py`, pointed at `base_url` if there is one."""
        source = _program(self.folder / file, dialect_id)
        return source.replace(URL_PLACEHOLDER, f'"{base_url}"') if base_url else source

    def programs(
        self, name: str, dialect_id: str, base_url: str | None = None
    ) -> list[tuple[Language, str]]:
        """Return the starter or the solution in each language."""
        return [
            (language, self.program(f"{name}.{language.suffix}", dialect_id, base_url))
            for language in LANGUAGES.values()
        ]


@built_once
def load_labs() -> dict[str, Lab]:
    return {slug: _read_lab(slug, number) for number, slug in enumerate(SCRIPTS, 1)}


def _read_lab(slug: str, number: int) -> Lab:
    folder = paths.LESSONS / "labs" / slug
    document = read_yaml(folder / "lab.yaml")
    file = document.validate(_LabFile)
    unknown: list[tuple[tuple[str | int, ...], str]] = [
        (("notes", name), name) for name in file.notes if name not in DIALECTS
    ]
    for index, check in enumerate(file.checks):
        unknown += [(("checks", index, "rules"), n) for n in check.rules if n not in RULES]
        unknown += [(("checks", index, "not_in"), n) for n in check.not_in if n not in DIALECTS]
    if unknown:
        raise ContentError(*(document.problem(at, f"'{name}' is unknown") for at, name in unknown))
    return Lab(
        slug=slug,
        number=number,
        title=file.title,
        summary=file.summary,
        streamed=file.streamed,
        requests=file.requests,
        task=render_markdown(file.task),
        checks=file.checks,
        hints=file.hints,
        notes={name: render_inline(note) for name, note in file.notes.items()},
        folder=folder,
    )


@built_once
def _program(file: Path, dialect_id: str) -> str:
    return fill_parts(read_text(file), dialect_id, file.suffix[1:])


@built_once
def _hint(text: str, dialect_id: str) -> SafeString:
    return render_markdown(fill_parts(text, dialect_id))


_inline = built_once(render_inline)
