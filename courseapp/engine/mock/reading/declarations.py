"""A declared tool as the mock sees it: the words that describe it and the fields to fill."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice
from typing import Any

from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.clauses import Clause, read_clauses
from courseapp.engine.mock.reading.fields import EACH, Field, read_field, without_examples
from courseapp.engine.mock.reading.schema_folding import fold
from courseapp.engine.schemas import schema_problems, subschemas
from courseapp.engine.schemas.budget import time_left
from courseapp.engine.schemas.memo import Remembered
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Tool

MAX_COMPARED = 50
MAX_FIELDS = 60
MAX_FIELD_DEPTH = 4

# Keywords whose effect the mock cannot foresee, so that it has to try values against them.
_TRICKY = frozenset(
    {"allOf", "contains", "dependentRequired", "dependentSchemas", "if", "maxProperties", "not"}
    | {"oneOf", "patternProperties", "propertyNames", "uniqueItems", "unevaluatedProperties"}
)
_READING = words.listed("fetching", "looking_up")
_DESCRIBES_OUTPUT = re.compile(
    r"(?i)\b(?:final|structured) ?(?:answer|data|response|result|output|tool)"
    r"|\bends th\w+ conversation"
    r"|\b(?:respond|reply|answer) (?:to the user|with (?:a )?json)"
)
_DEEDS = words.stems(words.DESTRUCTIVE)
_QUALIFIED = re.compile(r"(?i)[.,;(]|\b(?:after|before|but|except|if|not|once|that|unless|when)\b")
_ANSWER_WORDS = words.vocabulary("answer final json output respond response result structured")
_GIVING = words.vocabulary("emit format give provide return submit tool")
_HAND_OFF = re.compile(r"(?i)(?:transfer|hand_?off|hand_?over|delegate|route)_?to_?(?=[a-z])")


@dataclass(frozen=True, slots=True, eq=False)
class ToolSketch:
    name: str
    schema: Any
    fields: tuple[Field, ...]
    # Its verb, if that shows that it changes something.
    action: str | None
    # The stems and phrases that ask for its effect.
    verbs: frozenset[str]
    # It is not plainly a look-up, so a call needs every word of the request accounted for.
    may_change: bool
    # It passes the conversation to another agent.
    hands_off: bool
    # It says that its arguments are the final answer.
    is_declared_output: bool
    # The stems of its name and its description, each with what else a user might say for them.
    named: frozenset[str]
    like_named: frozenset[str]
    described: frozenset[str]
    like_described: frozenset[str]
    # Every stem that, in a message, refers to the tool and so is not a value for it.
    known: frozenset[str]
    # Its own and its fields' names that are not plain words, in lower case: `order_id`.
    declared: frozenset[str]
    # The words that a typing slip may have been meant as.
    spellings: frozenset[str]
    tricky: bool

    @property
    def takes_id(self) -> bool:
        return any(field.kind == "id" and field.required for field in self.fields)


class Toolset:
    """What the tools of one request have in common."""

    def __init__(self, tools: list[ToolSketch], today: date) -> None:
        self.tools, self.today = tools, today
        first = tools[:MAX_COMPARED]
        self.lookups = [tool for tool in first if not tool.action and not tool.hands_off]
        self.changes = [tool for tool in first if tool.action]
        self.identifiers = [field for tool in first for field in tool.fields if field.kind == "id"]
        self.spellings = frozenset[str]().union(*(tool.spellings for tool in first))
        self.known = frozenset[str]().union(*(tool.known for tool in first))
        # What identifiers identify, and what the declarations call them: "order", "kettle".
        self.nouns = frozenset[str]().union(*(field.about for field in self.identifiers))
        options = (option for field in self.identifiers for option in field.options.items())
        self.aliases = {word: code for said, code in options for word in said}
        # Each clause is weighed for a tool several times over, so the outcome is kept.
        self.assignments: dict[object, dict[Field, Any]] = {}

    def read(self, text: str) -> list[Clause]:
        return read_clauses(text, self.spellings, self.today)


def sketch_of(tool: Tool, dialect: Dialect) -> ToolSketch:
    time_left()
    return sketch(tool.name, (tool.description or "")[:2000], dialect.json_schema(tool))


def is_hand_off(name: str) -> bool:
    return _HAND_OFF.match(name) is not None


@Remembered
def sketch(name: str, description: str, schema: Any) -> ToolSketch:
    schema = {"type": "object"} if schema_problems(schema) else schema
    fields = tuple(islice(_fields(schema, schema, (), required=True), MAX_FIELDS))
    name_words, prose = words.split(name[:200]), words.split(without_examples(description))
    hands_off = is_hand_off(name) and not any(field.is_money for field in fields)
    if action := None if hands_off else _action(name_words, prose):
        # "Cancel an order before it ships" does not make "cancel the shipping" this tool's work.
        prose = words.split(_QUALIFIED.split(without_examples(description))[0])
    named, described = _topic(name_words, prose, fields, hands_off)
    options = [word for field in fields for option in field.options for word in option]
    verbs = _verbs(action, prose[:3], options)
    # "Refund" suggests an invoice, but does not ask for one to be made.
    other_deeds = _DEEDS if action else frozenset()
    like_named = (words.synonyms(named) - other_deeds | verbs) - named
    is_lookup = (
        hands_off or name in ("add", "sum") or not _READING.isdisjoint(name_words + prose[:1])
    )
    return ToolSketch(
        name=name,
        schema=schema,
        fields=tuple(part for field in fields for part in _in_context(field, fields, named)),
        action=action,
        verbs=verbs,
        may_change=bool(action) or not is_lookup,
        hands_off=hands_off,
        is_declared_output=_declares_output(name_words, description),
        named=named,
        like_named=like_named,
        described=described,
        like_described=words.synonyms(described) - described,
        known=named.union(like_named, *(words.stems(field.name) for field in fields)),
        declared=_compound_names(name, fields),
        spellings=frozenset(word for word in (*name_words, *options) if len(word) > 4),
        tricky=_is_tricky(schema),
    )


def _topic(
    name: list[str], prose: list[str], fields: tuple[Field, ...], hands_off: bool
) -> tuple[frozenset[str], frozenset[str]]:
    """Return the stems of the name and of the description that say what the tool is for."""
    boilerplate = words.stems(words.listed("hand_off")) if hands_off else frozenset()
    # In `transfer_to_expert`, such a word is all that names the agent.
    named = words.stems(name) - boilerplate or words.stems(name[-1:]) - {"agent"}
    about = frozenset().union(*(field.about for field in fields)) - words.stems(prose[:3])
    return named, words.stems(set(prose) - words.LABELS) - named - boilerplate - about


def _compound_names(name: str, fields: tuple[Field, ...]) -> frozenset[str]:
    keys = (name, *(field.path[-1] for field in fields))
    return frozenset(key.lower() for key in keys if words.split(key[:100])[1:])


def _declares_output(name: list[str], description: str) -> bool:
    if name[:1] == ["final"]:
        return True
    if words.FETCHING.intersection(name[:1]) or "search" in name:
        return False
    is_named_so = set(name) <= _ANSWER_WORDS | _GIVING and not _ANSWER_WORDS.isdisjoint(name)
    return is_named_so or _DESCRIBES_OUTPUT.search(description[:300]) is not None


def _is_tricky(schema: Any) -> bool:
    return any(
        _TRICKY & node.keys()
        or ({"anyOf", "$ref"} & node.keys() and {"type", "properties"} & node.keys())
        for _, node in subschemas(schema)
    )


def _action(name: list[str], description: list[str]) -> str | None:
    changing = words.DESTRUCTIVE | words.CREATIVE
    if not name or name[0] in _READING or name[-1] == "numbers" or name == ["add"]:
        return None
    if name[0] in changing - {"order", "email", "issue", "book"}:
        return name[0]
    if not _READING.isdisjoint(name):
        return None
    # The verb may come last, as in `issues.create`, or open the description: "Waters a bed".
    verbs = [word for word in name[1:] if word in changing - {"order", "email", "issue"}]
    if description[1:2] and description[1] in words.DETERMINERS:
        opening = words.stem(description[0])
        verbs += [word for word in (name[0], *sorted(changing)) if words.stem(word) == opening]
    return next(iter(verbs), name[0] if name[0] in changing else None)


def _verbs(action: str | None, opening: list[str], options: list[str]) -> frozenset[str]:
    """Return the action, its synonyms, "rename" in "Move or rename", and "close" for `closed`."""
    said = words.stems(opening + options if action in ("change", "edit", "update") else opening)
    own = {words.stem(action)} if action else set()
    return words.synonyms(own) | own | (said & _DEEDS) if own else frozenset()


def _in_context(field: Field, fields: tuple[Field, ...], named: frozenset[str]) -> list[Field]:
    """Settle a kind that depends on the tool, and split a date-time into its halves."""
    kind, is_bound = field.kind, not {"start", "end"}.isdisjoint(field.name)
    if is_bound and kind in ("name", "time") and "event" in words.synonyms(named):
        is_clock = (
            "format" in field.schema or "hh:mm" in field.schema.get("description", "").lower()
        )
        kind = "time" if is_clock or any(other.kind == "date" for other in fields) else "datetime"
    if words.stem("file") in named and {"from", "to"} & field.cues and kind in ("name", "place"):
        kind = "path"
    half = replace(field, schema={"type": "string"}, is_half=True)
    if kind == "datetime":
        return [replace(half, kind="date"), replace(half, kind="time")]
    return [replace(field, kind=kind)]


def _fields(schema: Any, root: Any, path: tuple[str, ...], *, required: bool) -> Iterator[Field]:
    if schema is False or len(path) > MAX_FIELD_DEPTH:
        return
    node = fold(schema, root)
    # Strict mode spells "optional" as "required, but may be null".
    required = required and not node.get("nullable")
    if node["type"] == "object" and "enum" not in node and "const" not in node:
        needed = node.get("required", ())
        for key, child in islice(node.get("properties", {}).items(), MAX_FIELDS):
            yield from _fields(child, root, (*path, key), required=required and key in needed)
    elif node["type"] == "array" and path:
        if "prefixItems" not in node and isinstance(items := node.get("items", {}), dict):
            yield from _fields(items, root, (*path, EACH), required=required)
    elif path:
        yield read_field(node, path, required=required)
