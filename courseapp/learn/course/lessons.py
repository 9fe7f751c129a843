"""The lessons and field notes as written. Loading plays no scenario, so any page can afford it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from django.urls import reverse
from django.utils.functional import cached_property
from pydantic import Field

from courseapp import paths
from courseapp.engine.content.cache import built_once
from courseapp.engine.content.files import (
    Authored,
    ContentError,
    Document,
    Problem,
    parse_yaml,
    read_text,
)
from courseapp.engine.content.names import Slug
from courseapp.learn.course.blocks import Block, Directive, Heading, Prose, parse_blocks, walk

_FRONT_MATTER = re.compile(r"(\s*)---[ \t]*\n(.*?\n)---[ \t]*(?:\n|$)", re.DOTALL)
WORDS_A_MINUTE = 200


class _FrontMatter(Authored):
    slug: Slug
    title: str = Field(min_length=1)
    summary: str = Field(min_length=1)
    objectives: tuple[str, ...] = Field(min_length=1)
    terms: tuple[str, ...] = ()
    follows: str = ""


# Compared by identity, so that a lesson is a cheap cache key.
@dataclass(frozen=True, eq=False)
class Lesson:
    """A lesson, or a field note: the same form, but optional and outside the numbering."""

    slug: str
    # 0 for a field note.
    number: int
    title: str
    summary: str
    objectives: tuple[str, ...]
    terms: tuple[str, ...]
    # For a field note: the slug of the lesson that offers it once passed.
    follows: str
    folder: Path
    front_matter: Document = field(repr=False)
    blocks: tuple[Block, ...] = field(repr=False)

    @property
    def file(self) -> Path:
        return self.front_matter.file

    @cached_property
    def url(self) -> str:
        return reverse("course:lesson" if self.number else "course:note", args=[self.slug])

    @property
    def label(self) -> str:
        return f"Lesson {self.number}" if self.number else "Field note"

    @property
    def short_title(self) -> str:
        return self.title.partition(": ")[0]

    @property
    def subtitle(self) -> str:
        return self.title.partition(": ")[2]

    @cached_property
    def sections(self) -> tuple[Heading, ...]:
        return tuple(block for block in self.blocks if isinstance(block, Heading))

    @cached_property
    def directives(self) -> tuple[Directive, ...]:
        return tuple(block for block in walk(self.blocks) if isinstance(block, Directive))

    @cached_property
    def checkpoints(self) -> tuple[str, ...]:
        """List the checkpoints' ids in reading order."""
        placed = (directive for directive in self.directives if directive.name == "checkpoint")
        return tuple(directive.options["id"] for directive in placed if "id" in directive.options)

    @cached_property
    def words(self) -> int:
        return _count_words(self.blocks)

    @cached_property
    def minutes(self) -> int:
        """Estimate the reading time, with half a minute for each exhibit or checkpoint."""
        exhibits = sum(not isinstance(block, Prose | Heading) for block in self.blocks)
        exhibits -= sum(directive.name == "experiment" for directive in self.directives)
        return max(1, round(self.words / WORDS_A_MINUTE + exhibits / 2))


@built_once
def load_lessons() -> list[Lesson]:
    """Load every lesson in order. Raises `ContentError` with the problems of all of them."""
    return _read_all(enumerate(lesson_folders(), 1), earlier=[])


@built_once
def load_notes() -> list[Lesson]:
    return _read_all(((0, folder) for folder in note_folders()), earlier=load_lessons())


def load_texts() -> list[Lesson]:
    """Load the lessons, then the field notes. No two share a slug."""
    return [*load_lessons(), *load_notes()]


def find_lesson(slug: str) -> Lesson | None:
    return next((lesson for lesson in load_lessons() if lesson.slug == slug), None)


def find_text(slug: str) -> Lesson | None:
    return next((text for text in load_texts() if text.slug == slug), None)


def lesson_folders() -> list[Path]:
    return _numbered_folders(paths.LESSONS)


def note_folders() -> list[Path]:
    return _numbered_folders(paths.LESSONS / "notes")


def _numbered_folders(parent: Path) -> list[Path]:
    return sorted(folder for folder in parent.glob("[0-9][0-9]-*") if folder.is_dir())


def _read_all(folders: Iterable[tuple[int, Path]], earlier: list[Lesson]) -> list[Lesson]:
    read: list[Lesson] = []
    problems: list[Problem] = []
    for number, folder in folders:
        try:
            read.append(_read_lesson(folder, number, earlier=earlier + read))
        except ContentError as error:
            problems += error.problems
    if problems:
        raise ContentError(*problems)
    return read


def _read_lesson(folder: Path, number: int, earlier: list[Lesson]) -> Lesson:
    file = folder / "lesson.md"
    text = read_text(file)
    head = _FRONT_MATTER.match(text)
    if not head:
        raise ContentError(Problem(file, 1, "must start with front matter between two --- lines"))
    document = parse_yaml(head[2], file, first_line=head[1].count("\n") + 2)
    front = document.validate(_FrontMatter)
    if folder.name[3:] != front.slug:
        message = f"the slug must match the folder's name, '{folder.name[3:]}'"
        raise ContentError(document.problem(("slug",), message))
    if any(lesson.slug == front.slug for lesson in earlier):
        raise ContentError(document.problem(("slug",), "an earlier lesson has this slug"))
    if front.follows and all(lesson.slug != front.follows for lesson in earlier if lesson.number):
        raise ContentError(document.problem(("follows",), "no lesson has this slug"))
    blocks = parse_blocks(text[head.end() :], file, first_line=head[0].count("\n") + 1)
    return Lesson(**dict(front), number=number, folder=folder, front_matter=document, blocks=blocks)


def _count_words(blocks: Iterable[Block]) -> int:
    count = 0
    for block in blocks:
        if isinstance(block, Prose | Heading):
            text = block.text if isinstance(block, Prose) else block.title
            count += sum(any(map(str.isalnum, word)) for word in text.split())
        elif isinstance(block, Directive) and block.name == "note":
            count += _count_words(block.body)
    return count
