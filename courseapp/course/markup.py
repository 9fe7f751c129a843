"""Markdown as authors write it: glossary terms, curly quotes and no raw HTML."""

import re
from xml.etree.ElementTree import Element

from django.urls import reverse
from django.utils.safestring import SafeString
from markdown import Markdown
from markdown.inlinepatterns import InlineProcessor

from courseapp.course.glossary import find_term


class MarkupError(ValueError):
    """`written` is the text at fault, by which a caller can find its line."""

    def __init__(self, written: str, message: str) -> None:
        super().__init__(message)
        self.written = written


def render_markdown(text: str) -> SafeString:
    """Raises `MarkupError` for a term that the glossary lacks."""
    markdown = Markdown(extensions=["fenced_code", "sane_lists", "smarty", "tables"])
    markdown.preprocessors.deregister("html_block")
    markdown.inlinePatterns.deregister("html")
    # Below backticks, so that code is left alone, and above links.
    markdown.inlinePatterns.register(_Term(r"\[\[([^]|]+)(?:\|([^]]+))?\]\]"), "term", 175)
    return SafeString(markdown.convert(text))


def render_inline(text: str) -> SafeString:
    """One paragraph without its `<p>`, for a label, a title or a table cell."""
    html = render_markdown(" ".join(text.split()))
    return SafeString(html.removeprefix("<p>").removesuffix("</p>"))


class _Term(InlineProcessor):
    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element, int, int]:  # type: ignore[override]
        term = find_term(m[1])
        if term is None:
            raise MarkupError(f"[[{m[1]}", f"'{m[1]}' is not in glossary.yaml")
        link = Element("a", {"class": "term", "href": f"{reverse('course:glossary')}#{term.id}"})
        link.text = m[2] or m[1]
        return link, m.start(), m.end()
