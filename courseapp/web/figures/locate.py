"""Finding things in a payload, so that nothing here need know a dialect's layout."""

from collections.abc import Iterator
from typing import Any

from courseapp.engine.wire.transcript import Path


def paths_to(wanted: object, value: object, path: Path = ()) -> Iterator[Path]:
    if value == wanted:
        yield path
    elif isinstance(value, dict | list):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from paths_to(wanted, member, (*path, key))


def value_at(value: Any, path: Path) -> Any:
    """Return the value at a path, or None if there is nothing there."""
    for key in path:
        try:
            value = value[key]
        except (LookupError, TypeError):
            return None
    return value


def pruned_to(body: Any, path: Path) -> Any:
    """Return the body with only what is at `path`, or None if nothing is there."""
    value = value_at(body, path)
    for key in reversed(path if value is not None else ()):
        value = [value] if isinstance(key, int) else {key: value}
    return value
