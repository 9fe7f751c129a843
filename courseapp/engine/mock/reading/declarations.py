"""A declared tool as the mock sees it: the words that describe it and the fields to fill."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from courseapp.engine.mock.reading import thesaurus, words
from courseapp.engine.mock.reading.fields import EACH, Field, read_field, without_examples
from courseapp.engine.mock.reading.schema_folding import fold
from courseapp.engine.schemas import schema_problems, subschemas
from courseapp.engine.schemas.budget import time_left
from courseapp.engine.schemas.memo import Remembered
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import JSONObject, Tool

MAX_FIELDS = 60
DEEPEST_FIELD = 4

# Keywords whose effect the mock cannot foresee, so that it has to try values against them.
_TRICKY = frozenset(
    {"allOf", "contains", "dependentRequired", "dependentSchemas", "if", "maxProperties", "not"}
    | {"oneOf", "patternProperties", "propertyNames", "uniqueItems", "unevaluatedProperties"}
)
_READING = words.FETCHING | words.vocabulary("details history info numbers policy search status")
_DESCRIBES_OUTPUT = re.compile(
    r"(?i)\b(?:final|structured) ?(?:answer|data|response|result|output|tool)"
    r"|\bends th\w+ conversation"
    r"|\b(?:respond|reply|answer) (?:to the user|with (?:a )?json)"
)
_ANSWER_WORDS = words.vocabulary("answer final json output respond response result structured")
_GIVING = words.vocabulary("emit format give provide return submit tool")
_HAND_OFF = re.compile(r"(?i)(?:transfer|hand_?off|hand_?over|delegate|route)_?to_?(?=[a-z])")
_ABOUT_HANDING_OFF = words.stems(
    words.vocabulary("""
        agent answer ask assistant delegate expert hand handle handoff handover help question
        request route specialist transfer
    """)
)


@dataclass(frozen=True, slots=True, eq=False)
class ToolSketch:
    name: str
    description: str
    schema: Any
    fields: tuple[Field, ...]
    # Its verb, if using it changes something.
    action: str | None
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
    # Its declared names, and the words that a typing slip may have been meant as.
    spellings: frozenset[str]
    tricky: bool
    # Its arguments are just its fields, side by side, and each required one is marked so.
    flat: bool


def sketch_of(tool: Tool, dialect: Dialect) -> ToolSketch:
    time_left()
    return sketch(tool.name, (tool.description or "")[:2000], dialect.json_schema(tool))


def is_hand_off(name: str) -> bool:
    return _HAND_OFF.match(name) is not None


@Remembered
def sketch(name: str, description: str, schema: Any) -> ToolSketch:
    if schema_problems(schema):
        schema = {"type": "object"}
    fields = tuple(islice(_fields(schema, schema, (), required=True), MAX_FIELDS))
    name_words = words.split(name[:200])
    hands_off = is_hand_off(name) and not any(field.is_money for field in fields)
    boilerplate = _ABOUT_HANDING_OFF if hands_off else frozenset()
    named = words.stems(name_words) - boilerplate
    if hands_off and not named:
        # In `transfer_to_expert`, such a word is all that names the agent.
        named = words.stems(name_words[-1:]) - {"agent"}
    about = frozenset().union(*(field.about for field in fields))
    prose = words.split(without_examples(description))
    described = words.stems(prose) - named - boilerplate - (about - words.stems(prose[:3]))
    like_named = thesaurus.suggesting(named) - named
    field_words = [word for field in fields for word in field.name]
    options = [word for field in fields for option in field.options for word in option]
    declared = {name, *(field.path[-1] for field in fields)}
    tricky = any(_is_tricky(node) for _, node in subschemas(schema))
    return ToolSketch(
        name=name,
        description=description,
        schema=schema,
        fields=fields,
        action=None if hands_off else _action(name_words, prose),
        hands_off=hands_off,
        is_declared_output=_declares_output(name_words, description),
        named=named,
        like_named=like_named,
        described=described,
        like_described=thesaurus.suggesting(described) - described,
        known=named | like_named | words.stems(field_words) | declared,
        spellings=frozenset(word for word in (*name_words, *options) if len(word) > 4)
        | {key for key in declared if words.split(key[:100])[1:]},
        tricky=tricky,
        flat=not tricky and _is_flat(schema, fields),
    )


def _declares_output(name: list[str], description: str) -> bool:
    if name[:1] == ["final"]:
        return True
    if words.FETCHING.intersection(name[:1]) or "search" in name:
        return False
    is_named_so = set(name) <= _ANSWER_WORDS | _GIVING and not _ANSWER_WORDS.isdisjoint(name)
    return is_named_so or _DESCRIBES_OUTPUT.search(description[:300]) is not None


def _is_tricky(node: JSONObject) -> bool:
    combined = ("anyOf" in node or "$ref" in node) and ("type" in node or "properties" in node)
    return combined or bool(_TRICKY & node.keys())


def _is_flat(schema: Any, fields: tuple[Field, ...]) -> bool:
    root = fold(schema, schema)
    required = {field.path[0] for field in fields if field.required}
    is_plain = all(len(field.path) == 1 and field.kind != "datetime" for field in fields)
    return is_plain and required == set(root.get("required", ())) and "minProperties" not in root


def _action(name: list[str], description: list[str]) -> str | None:
    if _READING.intersection(name[:1] if words.DESTRUCTIVE & set(name[:1]) else name):
        is_about_list = name[0] in ("add", "create", "set")
        return name[0] if is_about_list and name[-1] != "numbers" else None
    # The verb comes first, or last as in `issues.create`, where the first word is only a noun.
    verbs = [word for word in name if word in words.DESTRUCTIVE]
    verbs += [word for word in name[1:] if word in ("add", "create", "send", "set", "write")]
    verbs += [word for word in name[:1] if word in words.CREATIVE and name != ["add"]]
    # Where the name has no verb, the description may open with one: "Deletes a user".
    verbs += [word[:-1] for word in description[:1] if word[:-1] in words.DESTRUCTIVE]
    return verbs[0] if verbs else None


def _fields(schema: Any, root: Any, path: tuple[str, ...], *, required: bool) -> Iterator[Field]:
    if schema is False or len(path) > DEEPEST_FIELD:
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
