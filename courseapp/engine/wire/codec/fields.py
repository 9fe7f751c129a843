"""Typed access to an untrusted JSON object, which knows where in the body it is."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, Self, TypeVar

from courseapp.engine.wire.findings import DecodeError
from courseapp.engine.wire.transcript import JSONObject, Node, Opaque, Path

T = TypeVar("T")
N = TypeVar("N", bound=Node)

_KINDS: dict[type, str] = {
    bool: "a boolean",
    int: "an integer",
    float: "a number",
    str: "a string",
    list: "an array",
    dict: "an object",
}


class Fields:
    __slots__ = ("dialect", "path", "raw")

    def __init__(self, raw: object, path: Path, dialect: str) -> None:
        if not isinstance(raw, dict):
            raise wrong_type(path, "an object", raw)
        self.raw: JSONObject = raw
        self.path = path
        self.dialect = dialect

    def spelling(self, key: str) -> str:
        """Return the key as this object spells it."""
        return key

    def path_to(self, key: str) -> Path:
        return (*self.path, self.spelling(key))

    def value(self, key: str) -> Any:
        return self.raw.get(key)

    def get(self, key: str, kind: type[T]) -> T | None:
        """Return an optional field. Null counts as absent."""
        value = self.value(key)
        if value is None or type(value) is kind or _is_kind(value, kind):
            return value  # type: ignore[no-any-return]
        raise wrong_type(self.path_to(key), _KINDS[kind], value)

    def need(self, key: str, kind: type[T]) -> T:
        value = self.get(key, kind)
        if value is None:
            raise DecodeError(self.path_to(key), "this field is required")
        return value

    def count(self, key: str) -> int:
        return self.get(key, int) or 0

    def choice(self, key: str, options: Mapping[str, T]) -> T:
        value = self.need(key, str)
        if value not in options:
            expected = ", ".join(map(repr, options))
            raise DecodeError(self.path_to(key), f"expected one of {expected}, not {value[:40]!r}")
        return options[value]

    def child(self, key: str) -> Self:
        """Return a nested object, read as empty if it is absent."""
        value = self.value(key)
        return type(self)({} if value is None else value, self.path_to(key), self.dialect)

    def each(self, key: str, *, required: bool = False) -> Iterator[Self]:
        items = self.need(key, list) if required else self.get(key, list) or ()
        path = self.path_to(key)
        for index, item in enumerate(items):
            yield type(self)(item, (*path, index), self.dialect)

    def first(self, key: str) -> Self:
        for item in self.each(key, required=True):
            return item
        raise DecodeError(self.path_to(key), "this array may not be empty")

    def strings(self, key: str) -> list[str]:
        items = self.get(key, list) or []
        for index, item in enumerate(items):
            if not isinstance(item, str):
                raise wrong_type((*self.path_to(key), index), "a string", item)
        return list(items)

    def check(self, kinds: Mapping[str, type]) -> None:
        """Check the types of fields that the neutral form has no place for."""
        for key, kind in kinds.items():
            if (spelled := self.spelling(key)) not in self.raw:
                continue
            if (value := self.raw[spelled]) is not None and not _is_kind(value, kind):
                raise wrong_type(self.path_to(key), _KINDS[kind], value)

    def mark(self, node: N) -> N:
        """Record that the node was decoded from this object."""
        node.path = self.path
        node.native[self.dialect] = self.raw
        return node

    def opaque(self) -> Opaque:
        return Opaque(dialect=self.dialect, value=self.raw, path=self.path)


class ProtoFields(Fields):
    """Protocol buffers' JSON: keys in either case, and a lone object in place of an array."""

    __slots__ = ()

    def spelling(self, key: str) -> str:
        return spelling_in(self.raw, key)

    def value(self, key: str) -> Any:
        return self.raw.get(self.spelling(key))

    def each(self, key: str, *, required: bool = False) -> Iterator[Self]:
        if isinstance(self.value(key), dict):
            return iter([self.child(key)])
        return super().each(key, required=required)


def spelling_in(raw: JSONObject, key: str) -> str:
    """Return the camelCase key, unless the object has it in snake_case."""
    return key if key in raw or (snake := _snake_case(key)) not in raw else snake


def both_spellings(names: str) -> frozenset[str]:
    """Return the camelCase names in a string, and each of them in snake_case."""
    return frozenset(spelled for name in names.split() for spelled in (name, _snake_case(name)))


def wrong_type(path: Path, expected: str, value: object) -> DecodeError:
    found = next((name for kind, name in _KINDS.items() if isinstance(value, kind)), "null")
    return DecodeError(path, f"expected {expected}, but got {found}")


def _is_kind(value: object, kind: type) -> bool:
    if isinstance(value, bool):
        return kind is bool
    return isinstance(value, kind) or (kind is float and isinstance(value, int))


@lru_cache(maxsize=256)
def _snake_case(key: str) -> str:
    return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", key)
