"""Turns a file's blocks into HTML for one dialect, gathering every mistake on the way."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from django.utils.html import format_html
from django.utils.safestring import SafeString

from courseapp.engine.content.files import ContentError, Problem
from courseapp.engine.content.names import SLUG, look_up
from courseapp.engine.wire.dialect import Dialect
from courseapp.learn.course.blocks import Block, Code, Directive, Heading, Prose
from courseapp.learn.course.markup import MarkupError, render_inline, render_markdown
from courseapp.learn.course.snippets import Script
from courseapp.web.ui.code import render_code

# Snippets are written against this address, and shown with the one that the reader is using.
WRITTEN_ORIGIN = "http://127.0.0.1:8000"
_FOLDED = '<details class="folded-code"><summary>{}</summary>{}</details>'
Draw = Callable[["Renderer", Directive], str]


@dataclass(frozen=True)
class Slot:
    """The place of a prediction or an experiment, which each request draws for its learner."""

    id: str
    line: int
    # What a prediction reveals, or what an experiment asks for.
    html: SafeString
    # The snippet that it runs, if any.
    snippet: Code | None


@dataclass
class Renderer:
    file: Path
    dialect: Dialect
    directives: Mapping[str, Draw]
    # The lesson's number, which begins those of its figures.
    chapter: int = 0
    # Whether Python gets Run and Edit.
    can_run: bool = True
    problems: list[Problem] = field(default_factory=list)
    # Each link with its line, for `check` to follow.
    links: list[tuple[int, str]] = field(default_factory=list)
    anchors: set[str] = field(default_factory=lambda: {"main", "contents", "key-terms"})
    figures_drawn: int = 0
    slots: dict[str, Slot] = field(default_factory=dict)
    last_snippet: Code | None = None

    def __post_init__(self) -> None:
        self.script = Script(f"{self.file.parent.name}/{self.file.stem}")

    def render(self, blocks: Iterable[Block]) -> SafeString:
        return SafeString("".join(map(self._guarded, blocks)))

    def markdown(self, prose: Prose) -> SafeString:
        try:
            html = render_markdown(prose.text, self.dialect)
        except MarkupError as error:
            for written, message in error.faults.items():
                self.problems.append(Problem(self.file, _line_of(written, prose), message))
            return SafeString("")
        hrefs = re.findall(r'<a href="([^"]*)"', html)
        self.links += [(_line_of(f"({href}", prose), href) for href in hrefs]
        return html

    def claim(self, anchor: str) -> str:
        if not re.fullmatch(SLUG, anchor):
            raise ValueError(f"write the id '{anchor}' in lower case with hyphens")
        if anchor in self.anchors:
            raise ValueError(f"the page already has the anchor '{anchor}'")
        self.anchors.add(anchor)
        return anchor

    def _guarded(self, block: Block) -> str:
        try:
            return self._block(block)
        except ContentError as error:
            self.problems += error.problems
        except ValueError as error:
            self.problems.append(Problem(self.file, block.line, str(error)))
        return ""

    def _block(self, block: Block) -> str:
        match block:
            case Heading():
                return format_html(
                    '<h{0} id="{1}" data-line="{2}"><a href="#{1}">{3}</a></h{0}>',
                    block.level,
                    self.claim(block.anchor),
                    block.line,
                    render_inline(block.title),
                )
            case Prose():
                kind, html = "prose", str(self.markdown(block))
            case Code(language="output"):
                kind, html = "output", render_code(block.source, title=block.title or "Output")
            case Code(language="python") if self.can_run:
                self.last_snippet = block
                kind, html = "snippet", self.script.render_next(block, self.dialect.id)
                if block.fold:
                    html = format_html(_FOLDED, block.fold, SafeString(html))
            case Code():
                kind, html = "snippet", render_code(block.source, block.language, title=block.title)
            case Directive():
                draw = look_up(block.name, self.directives, "directive")
                kind, html = f"has-{block.name}", draw(self, block)
        # The line is the same in every dialect, so the page can keep the reader's place by it.
        return f'<div class="block {kind}" data-line="{block.line}">{html}</div>' if html else ""


def _line_of(written: str, prose: Prose) -> int:
    return prose.line + prose.text.count("\n", 0, max(prose.text.find(written), 0))
