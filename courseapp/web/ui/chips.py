"""A call id looks the same wherever it appears, so that the eye can pair calls with results."""

from html import escape

from django.utils.safestring import SafeString

_HUES, _MARKS = 8, 7


def chip(call_id: str, *, short: bool = False) -> SafeString:
    """Render an id as a chip. `short` shows only its tail."""
    # The last character survives a change of dialect, and counts upwards in the mock's ids
    # and in most written by hand. So neighbouring calls differ in both colour and mark.
    last = ord(call_id[-1:] or " ")
    hue, mark = last % _HUES, last % _MARKS
    shown = f"…{call_id[-4:]}" if short and len(call_id) > 5 else call_id
    # A long run has hundreds of these, and `format_html` is several times slower.
    whole, shown = escape(printable(call_id)), escape(printable(shown))
    return SafeString(f'<span class="chip h{hue} m{mark}" data-call="{whole}">{shown}</span>')


def printable(text: str) -> str:
    """Spell a lone surrogate as its escape, since JSON can hold one and UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()
