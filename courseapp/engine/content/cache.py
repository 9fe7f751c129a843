"""Content is built once per process, and again in development when a file changes."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

Builder = TypeVar("Builder", bound=Callable[..., Any])

_clears: list[Callable[[], None]] = []
_last_seen: dict[Path, set[tuple[Path, int]]] = {}


def built_once(builder: Builder) -> Builder:
    """`functools.cache` for anything derived from authored files."""
    cached = cache(builder)
    _clears.append(cached.cache_clear)
    return cast(Builder, cached)


def forget() -> None:
    for clear in _clears:
        clear()


def forget_if_edited(folder: Path) -> None:
    files = {(file, file.stat().st_mtime_ns) for file in folder.rglob("*") if file.is_file()}
    if _last_seen.get(folder) != files:
        _last_seen[folder] = files
        forget()
