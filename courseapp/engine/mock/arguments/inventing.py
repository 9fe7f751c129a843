"""Arguments that satisfy a schema: the values given, and plausible ones for all the rest."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from courseapp.engine.mock.arguments.values import MAX_CHARACTERS, fits, plain_value, rotated
from courseapp.engine.mock.reading import ToolSketch
from courseapp.engine.mock.reading.fields import EACH
from courseapp.engine.mock.reading.schema_folding import fold
from courseapp.engine.schemas import argument_problems
from courseapp.engine.schemas.budget import time_left
from courseapp.engine.wire.transcript import JSONObject

MAX_VALUES = 2000
MAX_DEPTH = 24
# Below this depth, recursion is ended wherever the schema allows.
SHALLOW = 5
VARIANTS = 12

_ABSENT: Any = object()


def complete(tool: ToolSketch, given: JSONObject) -> JSONObject:
    """Return the given values, each of which fits its field, with those missing invented.

    A schema that cannot be satisfied, or not at a sensible size, gets a best effort.
    """
    first = _Builder(tool.schema).arguments(given)
    if not tool.tricky or not argument_problems(tool.schema, first):
        return first
    for values in (given, {}):
        for variant in range(VARIANTS):
            args = _Builder(tool.schema, variant).arguments(values)
            if not argument_problems(tool.schema, args):
                return args
    return first


@dataclass(slots=True)
class _Builder:
    root: Any
    variant: int = 0
    values_left: int = MAX_VALUES
    characters_left: int = MAX_CHARACTERS

    def arguments(self, given: JSONObject) -> JSONObject:
        value = self.build(self.root, given, "", 0, self.variant)
        return value if isinstance(value, dict) else {}

    def build(self, schema: Any, given: Any, name: str, depth: int, variant: int) -> Any:
        self.values_left -= 1
        if self.values_left < 0 or self.characters_left < 0 or depth > MAX_DEPTH:
            return None
        # Changing the variant with depth finds the way out of a recursive `anyOf`.
        node = fold(schema, self.root, variant + max(depth - SHALLOW, 0))
        if (given is _ABSENT or given is None) and node.get("nullable") and depth:
            return None
        if "const" in node or node.get("enum"):
            return self.spent(_option(node, given, variant))
        if node["type"] == "object":
            return self.object(node, given if isinstance(given, dict) else {}, depth, variant)
        if node["type"] == "array":
            if given == [] and not node.get("minItems") and "contains" not in node:
                return []
            return self.array(node, given if isinstance(given, list) else [], name, depth, variant)
        if node["type"] == "null":
            return None
        return self.spent(given if fits(node, given) else plain_value(node, name, variant))

    def spent(self, value: Any) -> Any:
        self.characters_left -= len(str(value))
        return value

    def object(self, node: JSONObject, given: JSONObject, depth: int, variant: int) -> JSONObject:
        declared = {
            key: child for key, child in node.get("properties", {}).items() if child is not False
        }
        wanted = dict.fromkeys(
            [*node.get("required", ()), *(key for key in given if key in declared)]
        )
        for key, companions in node.get("dependentRequired", {}).items():
            wanted |= dict.fromkeys(companions if key in wanted else ())
        spare = (key for key in (*declared, *(f"key{n}" for n in range(50))) if key not in wanted)
        shortfall = min(max(int(node.get("minProperties", 0)) - len(wanted), 0), MAX_VALUES)
        wanted |= dict.fromkeys(list(islice(spare, shortfall)))
        order = [key for key in declared if key in wanted] + [
            k for k in wanted if k not in declared
        ]
        other = node.get("additionalProperties", {})
        time_left()
        return {
            self.spent(key): self.build(
                declared.get(key, other), given.get(key, _ABSENT), key, depth + 1, variant
            )
            for key in order[: max(self.values_left, 0)]
        }

    def array(self, node: JSONObject, given: list[Any], name: str, depth: int, variant: int) -> Any:
        leading, rest = node.get("prefixItems", []), node.get("items", node.get("contains", {}))
        if isinstance(rest, list):
            leading, rest = rest, node.get("additionalItems", {})
        size: int = max(len(given), len(leading), node.get("minItems", 0), depth < SHALLOW)
        size = min(size, node.get("maxItems", size), len(leading) if rest is False else size)
        items: list[Any] = []
        for index in range(int(min(size, self.values_left))):
            schema = leading[index] if index < len(leading) else rest
            value = given[index] if index < len(given) else _ABSENT
            item = self.build(schema, value, name, depth + 1, variant)
            for retry in range(1, index + 2) if node.get("uniqueItems") else ():
                if self.values_left <= 0 or item not in items:
                    break
                item = self.build(schema, _ABSENT, name, depth + 1, variant + retry)
            items.append(item)
        return items


def _option(node: JSONObject, given: Any, variant: int) -> Any:
    options = [node["const"]] if "const" in node else rotated(node["enum"][:100], variant)
    preferred = [given, _ABSENT if variant else node.get("default", _ABSENT), *options]
    return next((value for value in preferred if fits(node, value)), options[0])


def nest(values: dict[tuple[str, ...], Any]) -> JSONObject:
    """Return values by field path as nested arguments. Under an array, a value is a list."""
    args: JSONObject = {}
    for path, value in values.items():
        if EACH not in path:
            _put(args, path, value)
        elif path.count(EACH) == 1 and path[0] != EACH:
            split = path.index(EACH)
            items = _put(args, path[:split], [])
            for index, item in enumerate(value):
                if not path[split + 1 :]:
                    items.append(item)
                    continue
                items.extend({} for _ in range(index + 1 - len(items)))
                _put(items[index], path[split + 1 :], item)
    return args


def _put(target: JSONObject, path: tuple[str, ...], value: Any) -> Any:
    for key in path[:-1]:
        target = target.setdefault(key, {})
    return target.setdefault(path[-1], value)
