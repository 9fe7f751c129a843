"""Source code and plain text in a copyable listing."""

import re

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from courseapp.web.ui.chips import printable


def listing(body: str, title: str, badge: str = "") -> SafeString:
    return format_html(
        '<div class="listing"><div class="listing-bar"><span class="listing-title">{}</span>{}'
        '<button class="button quiet needs-script" type="button" data-copy aria-live="polite">'
        "Copy</button></div>{}</div>",
        printable(title),
        badge,
        body,
    )


def render_code(source: str, language: str = "text", *, title: str = "") -> SafeString:
    """Highlight source code. Raises `ValueError` for a language that Pygments lacks."""
    lexer = get_lexer_by_name(language)
    html = highlight(printable(source), lexer, HtmlFormatter(nowrap=True)).rstrip("\n")
    body = format_html('<pre class="code" tabindex="0"><code>{}</code></pre>', mark_safe(html))
    return listing(body, title or lexer.name.removesuffix(" only"))


def with_code(text: object) -> SafeString:
    """Escape text that may quote a learner, and set `backticks` as code."""
    return SafeString(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))
