"""One parameter, with the evidence that its declaration gives of what belongs in it."""

import re
from dataclasses import dataclass
from typing import Any

from courseapp.engine.mock.reading import thesaurus, words
from courseapp.engine.wire.transcript import JSONObject

MAX_OPTIONS = 500
# In a field's path, each item of an array.
EACH = "[]"

# What a string holds, by its format or else by the words of its name.
_FORMATS = {"date-time": "datetime", "uri": "url", "uuid": "id"}
_FORMATS |= {name: name for name in ("date", "time", "email", "url")}
_KINDS = {
    word: kind
    for kind, names in {
        "email": "email emails cc bcc",
        "url": "url uri link website",
        "datetime": "datetime timestamp when",
        "date": "date day birthday deadline due checkin checkout",
        "time": "time",
        "sum": "expression expr formula equation",
        "path": "path file filename filepath directory folder repo repository",
        "id": "id ids identifier sku skus number no ref reference isbn phone postcode zip tracking",
        "query": "query q question search keywords keyword topic term terms prompt sql input",
        "title": "title subject summary task",
        "text": "text message body content note notes comment description reason",
        "place": "city cities location loc place town country origin destination region harbour",
        "currency": "currency",
    }.items()
    for word in names.split()
}
_DESCRIBED_KINDS = {"yyyy-mm-dd": "date", "email address": "email", "iso 8601": "datetime"}
_DESCRIBED_KINDS |= {"currency": "currency", "city": "place"}
_EXAMPLE = re.compile(r"(?:e\.g\.,?|such as|for example,?|like|example:) ['\"`]?([\w#-]+)", re.I)
# A code and its meaning: "LHR (Heathrow)", "P1 = urgent".
_GLOSS = re.compile(r"\b([A-Z][A-Z\d_-]+) ?(?:\(([^()]{2,40})\)|= ?([^\W\d][\w ]{1,30}))")


@dataclass(frozen=True, slots=True, eq=False)
class Field:
    path: tuple[str, ...]
    schema: JSONObject
    kind: str
    required: bool
    # The words of its name, and the stems of those that say what it is about.
    name: tuple[str, ...]
    about: frozenset[str]
    # What a number for it may count: its name, its description's words, and their synonyms.
    units: frozenset[str]
    is_money: bool
    # A value that the schema gives as an illustration.
    example: str | None
    # The values that the declaration names, by the words that a user would say for each.
    options: dict[tuple[str, ...], Any]
    # The stem of each option's first word.
    option_stems: frozenset[str]


def read_field(node: JSONObject, path: tuple[str, ...], *, required: bool) -> Field:
    keys = [key[:100] for key in path if key != EACH] or [""]
    name, outer = words.split(keys[-1]), words.split(" ".join(keys[:-1]))
    about = words.stems([word for word in name if word not in words.LABELS] or outer)
    description = node.get("description", "")[:500]
    described = words.split(without_examples(description))
    kind = kind_of(name, node)
    options = _options(node, description)
    is_priced = not words.MONEY.isdisjoint(name) or any(map(words.currency, name + described))
    return Field(
        path=path,
        schema=node,
        kind=kind,
        required=required,
        name=(*outer, *name),
        about=about,
        units=about | thesaurus.suggesting(about) | words.stems(described),
        is_money=is_priced and kind in ("integer", "number"),
        example=example_in(node),
        options=options,
        option_stems=frozenset(words.stem(said[0]) for said in options),
    )


def kind_of(name: list[str], schema: JSONObject) -> str:
    if schema.get("enum") or "const" in schema:
        return "enum"
    if schema["type"] != "string":
        is_id = schema["type"] == "integer" and name[-1:] in (["id"], ["number"]) and name[1:]
        return "id" if is_id or (name == ["id"]) else str(schema["type"])
    if kind := _FORMATS.get(schema.get("format", "")):
        return kind
    if kind := next((_KINDS[word] for word in reversed(name) if word in _KINDS), None):
        return "name" if name[-1] in ("zone", "name") and kind not in ("path", "place") else kind
    description = schema.get("description", "")[:300].lower()
    kinds = (
        kind for hint, kind in _DESCRIBED_KINDS.items() if re.search(rf"\b{hint}", description)
    )
    is_coded = re.search(r"\d", example_in(schema) or schema.get("pattern", ""))
    return next(kinds, "id" if is_coded or "\\d" in schema.get("pattern", "") else "name")


def example_in(node: JSONObject) -> str | None:
    for example in node.get("examples", ())[:1]:
        if isinstance(example, str | int):
            return str(example)[:200]
    description = node.get("description", "")[:500]
    match = _EXAMPLE.search(description) or _GLOSS.search(description)
    return match[1] if match else None


def without_examples(description: str) -> str:
    return _GLOSS.sub("", _EXAMPLE.sub("", description))


def _options(node: JSONObject, description: str) -> dict[tuple[str, ...], Any]:
    listed = [each for each in node.get("enum", ())[:MAX_OPTIONS] if isinstance(each, str | int)]
    options = {tuple(re.findall(r"[^\W_]+", str(each).lower()[:100])): each for each in listed}
    for code, bracketed, equated in _GLOSS.findall(description):
        options[tuple(words.split(bracketed or equated))] = code
    return {said: value for said, value in options.items() if said}
