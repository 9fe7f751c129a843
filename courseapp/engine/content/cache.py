"""Content is built once per process, and again in development when a file changes."""

import threading
from collections.abc import Callable, Hashable
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

Builder = TypeVar("Builder", bound=Callable[..., Any])

_clears: list[Callable[[], None]] = []
_last_seen: dict[Path, set[tuple[Path, int]]] = {}


def built_once(builder: Builder) -> Builder:
    """Cache what is derived from authored files. Threads that ask together wait for one build."""
    cached = cache(builder)
    locks: dict[Hashable, threading.RLock] = {}
    _clears.extend([cached.cache_clear, locks.clear])

    @wraps(builder)
    def get(*args: Hashable, **kwargs: Hashable) -> Any:
        with locks.setdefault((args, *kwargs.items()), threading.RLock()):
            return cached(*args, **kwargs)

    return cast(Builder, get)


def forget() -> None:
    for clear in _clears:
        clear()


def forget_if_edited(folder: Path) -> None:
    files = {(file, file.stat().st_mtime_ns) for file in folder.rglob("*") if file.is_file()}
    if _last_seen.get(folder) != files:
        _last_seen[folder] = files
        forget()
