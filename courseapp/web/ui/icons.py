from functools import cache

from django.utils.html import format_html
from django.utils.safestring import SafeString

_PATHS = {
    "back": "M15 5l-7 7 7 7",
    "check": "M5 12.5l4.5 4.5L19 7.5",
    "cross": "M6 6l12 12M18 6L6 18",
    "forward": "M9 5l7 7-7 7",
    "pause": "M8.5 5v14M15.5 5v14",
    "person": "M12 4a4 4 0 100 8 4 4 0 000-8zM4.5 20.5c1-3.5 4-5 7.5-5s6.5 1.5 7.5 5",
    "play": "M7.5 4.5v15l12-7.5z",
    "restart": "M4.5 12a7.5 7.5 0 102.3-5.4L4.5 9M4.5 4v5h5",
    "search": "M10.5 4a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM15.5 15.5L20 20",
    "theme": "M20 14.5A8.5 8.5 0 019.5 4 8.5 8.5 0 1020 14.5z",
}


@cache
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="{}"/></svg>',
        _PATHS[name],
    )
