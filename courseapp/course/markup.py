"""Markdown as authors write it: glossary terms, dialect facts, curly quotes and no raw HTML."""

import re
from html import unescape
from xml.etree.ElementTree import Element

from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from markdown import Markdown
from markdown.inlinepatterns import InlineProcessor

from courseapp.course.facts import load_facts
from courseapp.course.glossary import find_term
from courseapp.course.names import look_up
from courseapp.wire.dialects import DIALECTS
from courseapp.wire.dialects.base import Dialect

FACT = r"\{\{\s*([^{}@\s]+)(?:@([^{}\s]+))?\s*\}\}"
_TERM = r"\[\[([^]|]+)(?:\|([^]]+))?\]\]"
# The Content-Security-Policy forbids the `style` attribute that a column's alignment becomes.
_ALIGNMENT = re.compile(r'<(t[dh]) style="text-align: (\w+);">')


class MarkupError(ValueError):
    """`written` is the text at fault, by which a caller can find its line."""

    def __init__(self, written: str, message: str) -> None:
        super().__init__(message)
        self.written = written


def render_markdown(text: str, dialect: Dialect | None = None) -> SafeString:
    """Raises `MarkupError` for an unknown term or fact, or a fact that has no dialect to follow."""
    markdown = _markdown()
    # Below backticks, so that code is left alone, and above links.
    markdown.inlinePatterns.register(_Term(_TERM, markdown), "term", 175)
    markdown.inlinePatterns.register(_Fact(markdown, dialect), "fact", 176)
    html = _ALIGNMENT.sub(r'<\1 class="align-\2">', markdown.convert(text))
    html = html.replace("<table>", '<div class="scroll-x" tabindex="0"><table>')
    return SafeString(html.replace("</table>", "</table></div>"))


def render_inline(text: str, dialect: Dialect | None = None) -> SafeString:
    """One paragraph without its `<p>`, for a label, a title or a table cell."""
    html = render_markdown(" ".join(text.split()), dialect)
    return SafeString(html.removeprefix("<p>").removesuffix("</p>"))


def plain_text(html: str) -> str:
    """The words of HTML that this module rendered."""
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


def _markdown() -> Markdown:
    markdown = Markdown(extensions=["fenced_code", "sane_lists", "smarty", "tables"])
    markdown.preprocessors.deregister("html_block")
    markdown.inlinePatterns.deregister("html")
    return markdown


class _Term(InlineProcessor):
    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element, int, int]:  # type: ignore[override]
        term = find_term(m[1])
        if term is None:
            raise MarkupError(f"[[{m[1]}", f"'{m[1]}' is not in glossary.yaml")
        link = Element("a", {"class": "term", "href": f"{reverse('course:glossary')}#{term.id}"})
        link.text = m[2] or m[1]
        # Terms inside a definition become plain words, since they may lead back to this one.
        definition = re.sub(_TERM, lambda inner: inner[2] or inner[1], term.definition)
        html = re.sub("</?code>", "`", _markdown().convert(definition))
        link.set("data-term", term.term)
        # Stashed, or the later patterns would read it as Markdown.
        link.set("data-definition", self.md.htmlStash.store(format_html("{}", plain_text(html))))
        return link, m.start(), m.end()


class _Fact(InlineProcessor):
    def __init__(self, markdown: Markdown, dialect: Dialect | None) -> None:
        super().__init__(FACT, markdown)
        self.dialect = dialect

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[str, int, int]:  # type: ignore[override]
        try:
            fact = look_up(m[1], load_facts().by_id, "dialect fact")
            dialect = look_up(m[2], DIALECTS, "dialect") if m[2] else self.dialect
        except ValueError as error:
            raise MarkupError(m[0], str(error)) from None
        if dialect is None:
            raise MarkupError(m[0], f"name a dialect here, as in {{{{{m[1]}@anthropic}}}}")
        html = render_inline(fact.values[dialect.id])
        if not m[2]:
            html = format_html('<span class="fact" title="In {}">{}</span>', dialect.label, html)
        return self.md.htmlStash.store(html), m.start(), m.end()
