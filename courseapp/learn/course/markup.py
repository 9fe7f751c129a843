"""Markdown as authors write it: glossary terms, dialect facts, curly quotes and no raw HTML."""

import re
from collections.abc import Callable
from functools import partial
from html import unescape
from typing import NoReturn
from xml.etree.ElementTree import Element

from django.urls import reverse
from django.utils.html import escape, format_html, strip_tags
from django.utils.safestring import SafeString
from markdown import Markdown
from markdown.inlinepatterns import InlineProcessor

from courseapp.engine.content.names import look_up
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.dialect import Dialect
from courseapp.learn.course.facts import load_facts
from courseapp.learn.course.glossary import find_term

Draw = Callable[[re.Match[str]], Element | str]
FACT = r"\{\{\s*([^{}@\s]+)(?:@([^{}\s]+))?\s*\}\}"
_TERM = r"\[\[([^]|]+)(?:\|([^]]+))?\]\]"
_MISTYPED = r"(?:\{\{|\[\[)\s*[A-Za-z]\S*"
# The Content-Security-Policy forbids the `style` attribute that a column's alignment becomes.
_ALIGNMENT = re.compile(r'<(t[dh]) style="text-align: (\w+);">')


class MarkupError(ValueError):
    """`faults` maps each piece of text at fault, by which its line can be found, to a message."""

    def __init__(self, faults: dict[str, str]) -> None:
        super().__init__("; ".join(faults.values()))
        self.faults = faults


def render_markdown(text: str, dialect: Dialect | None = None) -> SafeString:
    """Render Markdown. Raises `MarkupError` for a term or fact that it cannot resolve."""
    markdown = _markdown()
    faults: dict[str, str] = {}
    term = _Reference(_TERM, partial(_term, markdown), faults)
    fact = _Reference(FACT, partial(_fact, markdown, dialect), faults)
    # Below backticks, so that code is left alone, and above links.
    markdown.inlinePatterns.register(term, "term", 175)
    markdown.inlinePatterns.register(fact, "fact", 176)
    markdown.inlinePatterns.register(_Reference(_MISTYPED, _mistyped, faults), "mistyped", 174)
    html = _ALIGNMENT.sub(r'<\1 class="align-\2">', markdown.convert(text))
    if faults:
        raise MarkupError(faults)
    html = html.replace("<table>", '<div class="scroll-x" tabindex="0"><table>')
    return SafeString(html.replace("</table>", "</table></div>"))


def render_inline(text: str, dialect: Dialect | None = None) -> SafeString:
    """Render one paragraph without its `<p>`, for a label, a title or a table cell."""
    html = render_markdown(" ".join(text.split()), dialect)
    return SafeString(html.removeprefix("<p>").removesuffix("</p>"))


def plain_text(html: str) -> str:
    return " ".join(unescape(strip_tags(html)).split())


def _markdown() -> Markdown:
    markdown = Markdown(extensions=["fenced_code", "sane_lists", "smarty", "tables"])
    markdown.preprocessors.deregister("html_block")
    markdown.inlinePatterns.deregister("html")
    return markdown


class _Reference(InlineProcessor):
    """Markup that names something, which may not exist."""

    def __init__(self, pattern: str, draw: Draw, faults: dict[str, str]) -> None:
        super().__init__(pattern)
        self.draw, self.faults = draw, faults

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element | str, int, int]:  # type: ignore[override]
        try:
            return self.draw(m), m.start(), m.end()
        except ValueError as error:
            self.faults[m[0].partition("|")[0]] = str(error)
            return "", m.start(), m.end()


def _mistyped(written: re.Match[str]) -> NoReturn:
    raise ValueError(f"'{written[0]}' is neither a {{{{dialect-fact}}}} nor a [[glossary term]]")


def _term(markdown: Markdown, written: re.Match[str]) -> Element:
    term = find_term(written[1])
    if term is None:
        raise ValueError(f"'{written[1]}' is not in glossary.yaml")
    link = Element("a", {"class": "term", "href": f"{reverse('course:glossary')}#{term.id}"})
    link.text = written[2] or written[1]
    # Terms inside a definition become plain words, since they may lead back to this one.
    definition = re.sub(_TERM, lambda inner: inner[2] or inner[1], term.definition)
    text = plain_text(re.sub("</?code>", "`", _markdown().convert(definition)))
    link.set("data-term", term.term)
    # Stashed, or the later patterns would read it as Markdown.
    link.set("data-definition", markdown.htmlStash.store(escape(text)))
    return link


def _fact(markdown: Markdown, readers: Dialect | None, written: re.Match[str]) -> str:
    name, fixed = written.groups()
    fact = look_up(name, load_facts().by_id, "dialect fact")
    dialect = look_up(fixed, DIALECTS, "dialect") if fixed else readers
    if dialect is None:
        raise ValueError(f"name a dialect here, as in {{{{{name}@anthropic}}}}")
    html = render_inline(fact.values[dialect.id])
    if not fixed:
        html = format_html('<span class="fact" title="In {}">{}</span>', dialect.label, html)
    return markdown.htmlStash.store(html)
