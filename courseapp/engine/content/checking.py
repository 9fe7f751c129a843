"""System checks on content. They play every scenario, so only `courseapp check` asks for them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar

Message = TypeVar("Message")
_asked = ContextVar("content checks were asked for", default=False)


def on_request(check: Callable[..., list[Message]]) -> Callable[..., list[Message]]:
    """Wrap a check in this to keep it out of `migrate`, `runserver` and the other commands."""

    @wraps(check)
    def wrapper(**kwargs: Any) -> list[Message]:
        return check(**kwargs) if _asked.get() else []

    return wrapper


@contextmanager
def checking_content() -> Iterator[None]:
    token = _asked.set(True)
    try:
        yield
    finally:
        _asked.reset(token)
