"""Ways to put a written answer inside the objects that the right answer has around it."""

from collections.abc import Iterator
from typing import Any

from courseapp.engine.wire.transcript import JSONObject

# An object with any other field says something of its own, and so is part of the answer.
_TAGS = ("role", "type")


def wrappings(items: list[Any], example: JSONObject) -> Iterator[tuple[str, list[Any]]]:
    """Yield an outline of each wrapper in the example, with the items put inside it."""
    filled = [(key, child) for key, child in example.items() if child and key not in _TAGS]
    for key, child in filled if len(filled) == 1 else ():
        inner_example = child[0] if isinstance(child, list) else child
        if not isinstance(inner_example, dict):
            continue
        contents = [inner for item in items for inner in _unwrapped(item, example, key)]
        for outline, inside in (("HERE", contents), *wrappings(contents, inner_example)):
            if isinstance(child, list):
                yield _outline(example, key, f"[{outline}]"), [example | {key: inside}]
            else:
                yield _outline(example, key, outline), [example | {key: item} for item in inside]


def _unwrapped(item: Any, example: JSONObject, key: str) -> list[Any]:
    """Return what an item holds under the key if it is that wrapper already, or else the item."""
    if not isinstance(item, dict) or not isinstance(inside := item.get(key), dict | list):
        return [item]
    if any(example.get(name) != value for name, value in item.items() if name != key):
        return [item]
    return inside if isinstance(inside, list) else [inside]


def _outline(example: JSONObject, key: str, inside: str) -> str:
    return "{" + ", ".join(f'"{name}": {inside if name == key else "…"}' for name in example) + "}"
