"""Splits the body of a lesson into headings, prose, code and directives, each with its line."""

import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import dedent
from typing import TypeGuard

from courseapp import paths
from courseapp.engine.content.files import ContentError, Problem
from courseapp.engine.content.names import SLUG, check_options, look_up
from courseapp.engine.content.parts import fill_parts, read_parts
from courseapp.engine.providers import DIALECTS

_FENCE = re.compile(r"(?P<indent>\s*)(?P<ticks>`{3,}|~{3,})\s*(?P<opening>[^`]*)")
_HEADING = re.compile(rf"(?P<hashes>#{{2,3}})\s+(?P<title>\S.*?)\s*\{{#(?P<anchor>{SLUG})\}}\s*")


@dataclass(frozen=True)
class Prose:
    line: int
    text: str


@dataclass(frozen=True)
class Heading:
    line: int
    level: int
    title: str
    anchor: str


@dataclass(frozen=True)
class Code:
    line: int
    language: str
    source: str
    # By dialect id, for a snippet that follows the switch. `source` is then the first of them.
    by_dialect: Mapping[str, str] = field(default_factory=dict, hash=False)
    # The author's reason why it cannot run in the page.
    terminal: str = ""
    # In place of the language's name.
    title: str = ""
    # What to show in its place until the reader opens it.
    fold: str = ""

    def title_in(self, dialect_id: str) -> str:
        if not self.by_dialect:
            return self.title or "Python"
        shown = dialect_id if dialect_id in self.by_dialect else next(iter(self.by_dialect))
        return f"Python, in {DIALECTS[shown].label}"

    def source_in(self, dialect_id: str) -> str:
        return self.by_dialect.get(dialect_id, self.source)


@dataclass(frozen=True)
class Directive:
    line: int
    name: str
    options: dict[str, str]
    body: tuple["Block", ...]


Block = Prose | Heading | Code | Directive


def parse_blocks(text: str, file: Path, first_line: int = 1) -> tuple[Block, ...]:
    return _Parser(text, file, first_line).blocks()


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yield every block in reading order, including those inside directives."""
    for block in blocks:
        yield block
        if isinstance(block, Directive):
            yield from walk(block.body)


def is_directive(block: Block, *names: str) -> TypeGuard[Directive]:
    return isinstance(block, Directive) and block.name in names


def _with_file(folder: Path) -> dict[str, Path]:
    """Return each dialect's file by id. A lesson opens without one, and `check` asks for it."""
    files = {id: file for id in DIALECTS if (file := folder / f"{id}.py").exists()}
    if not files:
        raise ValueError(f"there is no folder '{folder.name}' with a file for each dialect")
    return files


class _Parser:
    def __init__(self, text: str, file: Path, first_line: int) -> None:
        self.lines = enumerate(text.split("\n"), first_line)
        self.file = file

    def blocks(self, opened_at: int | None = None) -> tuple[Block, ...]:
        """Read blocks up to the end of the text, or of the directive opened at that line."""
        blocks: list[Block] = []
        for number, line in self.lines:
            if line.strip() == ":::":
                if opened_at is None:
                    raise self.error(number, "this ::: closes nothing")
                return tuple(blocks)
            if block := self.special(number, line):
                blocks.append(block)
            elif blocks and isinstance(blocks[-1], Prose):
                blocks[-1] = Prose(blocks[-1].line, f"{blocks[-1].text}\n{line}")
            elif line.strip():
                blocks.append(Prose(number, line))
        if opened_at is not None:
            raise self.error(opened_at, "this directive is never closed; end it with :::")
        return tuple(blocks)

    def special(self, number: int, line: str) -> Block | None:
        if fence := _FENCE.fullmatch(line):
            return self.code(number, fence)
        if line.lstrip().startswith(":::"):
            return self.directive(number, line.strip().removeprefix(":::"))
        if heading := _HEADING.fullmatch(line):
            return Heading(number, len(heading["hashes"]), heading["title"], heading["anchor"])
        # Markdown would make a heading of either, with no anchor and no place in the contents.
        if line.startswith("#") or re.fullmatch(r"=+\s*", line):
            form = "## or ###, its title, then {#an-anchor} of a-z, 0-9 and hyphens"
            raise self.error(number, f"write a heading as {form}")
        return None

    def code(self, number: int, fence: re.Match[str]) -> Code:
        language, options = self.opening(number, fence["opening"].strip() or "text")
        source: list[str] = []
        for _, line in self.lines:
            if line.strip() == fence["ticks"]:
                try:
                    return self.snippet(number, language.lower(), "\n".join(source), options)
                except ValueError as error:
                    raise self.error(number, str(error)) from None
            source.append(line)
        raise self.error(number, f"this code block is never closed; end it with {fence['ticks']}")

    def snippet(self, number: int, language: str, text: str, options: dict[str, str]) -> Code:
        own = ("from", "terminal", "dialect", "fold") if language == "python" else ("title",)
        check_options(options, own)
        source, by_dialect = dedent(text), {}
        if "from" in options:
            if text.strip():
                raise ValueError("a block that comes from files is left empty")
            by_dialect = self.parts(options.pop("from"))
        elif language == "python" and "# %% " in source:
            by_dialect = {
                id: fill_parts(source, id) for id in _with_file(paths.LESSONS / "dialects")
            }
        if "dialect" in options:
            label = look_up(options.pop("dialect"), DIALECTS, "dialect").label
            options["title"] = f"Python, for {label} only"
        return Code(
            number, language, next(iter(by_dialect.values()), source), by_dialect, **options
        )

    def parts(self, reference: str) -> dict[str, str]:
        """Read `folder#part` from the folder's file for each dialect."""
        folder, _, part = reference.partition("#")
        found = {}
        for dialect_id, file in _with_file(self.file.parent / folder).items():
            if part not in (parts := read_parts(file)):
                raise ValueError(f"{folder}/{file.name} has no line '# %% {part}'")
            found[dialect_id] = parts[part]
        return found

    def directive(self, number: int, opening: str) -> Directive:
        name, options = self.opening(number, opening)
        return Directive(number, name, options, self.blocks(opened_at=number))

    def opening(self, number: int, text: str) -> tuple[str, dict[str, str]]:
        """Split the first line of a directive or a code block into its name and options."""
        try:
            name, *pairs = shlex.split(text)
        except ValueError:
            raise self.error(number, "a quotation mark is never closed") from None
        options: dict[str, str] = {}
        for pair in pairs:
            key, _, value = pair.partition("=")
            if not value:
                advice = "put no space round = or in a list, and quote a value with spaces"
                raise self.error(number, f"'{pair}' is not key=value; {advice}")
            if key in options:
                raise self.error(number, f"'{key}' is given twice")
            options[key] = value
        return name, options

    def error(self, line: int, message: str) -> ContentError:
        return ContentError(Problem(self.file, line, message))
