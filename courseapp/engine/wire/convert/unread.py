"""Finds the fields of a body that its decoder never looked at, which are the ones left behind.

Watching the decoder means that no dialect has to keep a list of the fields that it knows.
A field counts as read when it is fetched with `get`; one whose type is only checked does not.
"""

from collections.abc import Collection, Iterator
from typing import Any

from courseapp.engine.wire.transcript import Path


class _Watched(dict[str, Any]):
    # None for an object that was never looked into, such as a schema: it is carried whole.
    read: frozenset[str] | None = None

    def get(self, key: str, default: Any = None, /) -> Any:
        self.read = (self.read or frozenset()) | {key}
        return super().get(key, default)


def watch(value: Any) -> Any:
    """Return a copy of a JSON value whose objects remember which of their fields were read."""
    if isinstance(value, dict):
        return _Watched({key: watch(item) for key, item in value.items()})
    return [watch(item) for item in value] if isinstance(value, list) else value


def unread_fields(value: Any, accounted_for: Collection[Path], path: Path = ()) -> Iterator[Path]:
    if path in accounted_for:
        return
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from unread_fields(item, accounted_for, (*path, index))
    elif isinstance(value, _Watched) and value.read is not None:
        for key, item in value.items():
            if key in value.read:
                yield from unread_fields(item, accounted_for, (*path, key))
            elif not _says_nothing(key, item) and (*path, key) not in accounted_for:
                yield (*path, key)


def _says_nothing(key: str, value: object) -> bool:
    return value in (None, "", [], {}) or key == "type" or (key, value) == ("status", "completed")
