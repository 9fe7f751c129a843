"""Is this a JSON Schema at all?"""

from collections.abc import Iterator
from itertools import islice

from courseapp.engine.schemas import patterns
from courseapp.engine.schemas.json_paths import JSONObject, Path
from courseapp.engine.schemas.memo import Remembered
from courseapp.engine.schemas.structure import MAX_PROBLEMS, Problem, brief, resolve, subschemas

_READ_FURTHER = frozenset({"$ref", "pattern", "patternProperties"})


def schema_problems(schema: object) -> list[Problem]:
    """Return why this is not a usable JSON Schema. Paths end at the keyword."""
    if not isinstance(schema, dict | bool):
        return [Problem((), f"a schema must be an object, not {brief(schema)}")]
    return list(_first_problems(schema))


@Remembered
def _first_problems(schema: object) -> tuple[Problem, ...]:
    return tuple(islice(_problems(schema), MAX_PROBLEMS))


def _problems(root: object) -> Iterator[Problem]:
    # A pointer can lead anywhere, such as into a `default`, so each target is checked too.
    targets: list[tuple[Path, object]] = [((), root)]
    seen: set[int] = set()
    for start, target in targets:
        for path, node in subschemas(target) if id(target) not in seen else ():
            if id(node) not in seen:
                seen.add(id(node))
                yield from _keyword_problems(node, (*start, *path), root)
                if "$ref" in node:
                    targets.append((start or (*path, "$ref"), resolve(root, node["$ref"])))


def _keyword_problems(node: JSONObject, path: Path, root: object) -> Iterator[Problem]:
    # Imported late: `jsonschema` is slow to import, and a history without tools has no use for it.
    from courseapp.engine.schemas.meta_schema import keyword_fault

    draft = root.get("$schema") if isinstance(root, dict) else None
    is_old_draft = isinstance(draft, str) and "/draft-0" in draft[:60]
    for keyword, value in node.items():
        if fault := keyword_fault(keyword, value, is_old_draft=is_old_draft):
            yield Problem((*path, keyword), fault, keyword)
        elif keyword in _READ_FURTHER and (fault := _fault(node, keyword, root)):
            yield Problem((*path, keyword), fault, keyword, is_doubtful=True)


def _fault(node: JSONObject, keyword: str, root: object) -> str | None:
    value = node[keyword]
    if keyword == "$ref":
        if not value.startswith("#"):
            return f"{brief(value)} is outside this schema, and references are never fetched"
        if resolve(root, value) is None:
            return f"{brief(value)} does not point to a schema; write it as #/$defs/Name"
        return None
    for pattern in [value] if keyword == "pattern" else value:
        if fault := patterns.syntax_fault(pattern):
            return f"{brief(pattern)} is not a regular expression: {fault}"
    return None
