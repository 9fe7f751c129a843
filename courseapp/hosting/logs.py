"""Log lines that say where something failed, and hold nothing that a visitor sent.

URLs hold tokens and searches, and an exception's message often quotes the value that caused
it. Rather than hunt for secrets in such text, a line is built only from what is in the source:
the URL's pattern, the exception's class and the stack.
"""

import logging
import traceback

from courseapp.hosting.outages import is_outage


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        heading = f"{self.formatTime(record)} {record.levelname} {record.name}: {_event(record)}"
        error = record.exc_info[1] if record.exc_info else None
        return "\n".join([heading, *_describe(error, seen=set())])


def _event(record: logging.LogRecord) -> str:
    if request := getattr(record, "request", None):
        match = getattr(request, "resolver_match", None)
        method = request.method if request.method in _METHODS else "(other method)"
        route = f"/{match.route}" if match else "(before routing)"
        return f"{getattr(record, 'status_code', '')} {method} {route}"
    if record.name.startswith("courseapp."):
        return record.getMessage()
    return f"logged at {record.pathname}:{record.lineno}"


_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")


def _describe(error: BaseException | None, seen: set[int]) -> list[str]:
    if error is None or id(error) in seen:
        return []
    name = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    if is_outage(error):
        # The operator needs the reason, and its first line quotes no row.
        return [f"{name}: {str(error).partition(chr(10))[0]}"]
    cause = _describe(error.__cause__ or error.__context__, seen | {id(error)})
    stack = [frame.rstrip() for frame in traceback.format_tb(error.__traceback__)]
    return [*cause, "Traceback (most recent call last):", *stack, name]
