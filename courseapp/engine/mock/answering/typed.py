"""An answer in the shape of a schema, filled from the tools' results.

A field that nothing gives is null or left out if the schema allows. Otherwise it gets a blank, such
as "unknown" or 0, and never a plausible value.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from courseapp.engine.mock.answering import facts
from courseapp.engine.mock.answering.facts import MAX_ITEMS, Fact, Record
from courseapp.engine.mock.arguments.evidence import ENOUGH, TELLING, Value
from courseapp.engine.mock.arguments.filling import read
from courseapp.engine.mock.arguments.inventing import complete
from courseapp.engine.mock.planning.intents import Intent
from courseapp.engine.mock.planning.planner import Planner
from courseapp.engine.mock.reading import Field, Step, ToolSketch, words
from courseapp.engine.mock.reading.declarations import MAX_FIELDS, sketch
from courseapp.engine.mock.reading.fields import EACH, read_field
from courseapp.engine.mock.reading.schema_folding import fold
from courseapp.engine.schemas import argument_problems, schema_problems
from courseapp.engine.schemas.budget import time_left
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.transcript import JSONObject

MAX_DEPTH = 6
MAX_VARIANTS = 6

_PROSE = words.listed("prose")
_BLANKS: dict[str, Any] = {"string": "unknown", "integer": 0, "number": 0, "boolean": False}
_BLANKS |= {"date": "1970-01-01", "date-time": "1970-01-01T00:00:00Z", "time": "00:00:00Z"}
_BLANKS |= {"email": "unknown@example.com", "uri": "https://example.com/unknown", "duration": "P0D"}
_BLANKS |= {"uuid": "00000000-0000-0000-0000-000000000000", "ipv4": "0.0.0.0", "ipv6": "::"}
_UNSURE = ("unknown", "other", "none", "unspecified", "n/a", "neutral")
_REFORMAT = re.compile(r"(?i)\b(?:format|structured|json|previous|tool call|validation)\b")
Path = tuple[str, ...]


def call_with_answer(outputs: list[ToolSketch], planner: Planner, prose: str) -> tuple[Intent, str]:
    """Return a call to the output tool that the results fill best, and a note on any blanks."""
    drafts = [_Draft(tool, planner, prose) for tool in outputs[:20]]
    best = max(drafts, key=lambda draft: len(draft.found) - len(draft.blanks))
    reason = "This tool's arguments are the answer, and no other call is needed."
    sources = {name: [Value(None, "Nothing gives it, so it is a blank.")] for name in best.value}
    sources |= {path[0]: [Value(None, source)] for path, source in reversed(best.found)}
    return Intent(best.tool, best.value, reason, sources=sources), best.note


def json_answer(schema: Any, planner: Planner, prose: str) -> tuple[str, str]:
    """Return JSON text that the schema allows, and a note on any blanks."""
    schema = schema or _schema_in(planner.conversation.system) or _schema_in(planner.prompt)
    if not isinstance(schema, dict) or not schema:
        results = [{"arguments": row.args, "result": row.data} for row in _records(planner)]
        return jsontext.dump({"answer": prose} | ({"results": results} if results else {})), ""
    is_object = fold(schema, schema)["type"] == "object"
    if not is_object:
        schema = _wrapped(schema, schema)
    draft = _Draft(sketch("", "", schema), planner, prose)
    return jsontext.dump(draft.value if is_object else draft.value.get("result")), draft.note


def _schema_in(prompt: str) -> JSONObject | None:
    """Return the last schema in a prompt, which is where JSON mode leaves frameworks to put it."""
    schema, end = None, 0
    for opening in islice(re.finditer(r'\{\s*"', prompt), 100):
        if opening.start() >= end:
            with suppress(ValueError, RecursionError):
                end = json.JSONDecoder().raw_decode(prompt, opening.start())[1]
                value = jsontext.load(prompt[opening.start() : end])
                schema = value if "properties" in value and not schema_problems(value) else schema
                continue
            # What follows a broken or cut-off object is only a part of it.
            break
    return schema


def _wrapped(schema: Any, root: JSONObject) -> JSONObject:
    """Return the schema of an object whose one key, `result`, has a part of the root's."""
    shared = {key: root[key] for key in ("$defs", "definitions") if key in root}
    return {"type": "object", "properties": {"result": schema}, "required": ["result"]} | shared


def _records(planner: Planner) -> list[Record]:
    conversation = planner.conversation
    steps = planner.steps + [Step.of(result) for result in conversation.turn.unpaired]
    if not steps and conversation.earlier and _REFORMAT.search(planner.prompt):
        # A framework that got prose asks for it again as data.
        steps = conversation.earlier[0].steps
    good = [step for step in steps[-MAX_ITEMS:] if step.result and not step.error]
    return [Record(s.call.name, s.args, s.value) for s in good if not s.hands_off]


class _Draft:
    def __init__(self, tool: ToolSketch, planner: Planner, prose: str) -> None:
        self.tool, self.prose = tool, prose
        # Each value that was found, with its source, and each that was left blank.
        self.found: list[tuple[Path, str]] = []
        self.blanks: list[Path] = []
        records = _records(planner)
        # A question holds its subject, but not its answer.
        is_question = any(clause.mood == "question" for clause in planner.message)
        least = TELLING if is_question or records else ENOUGH
        self.said = {
            tuple(key for key in field.path if key != EACH): values
            for field, values in read(tool, planner.message, planner.toolset).values.items()
            if values[0].weight >= least and not (is_question and field.kind == "place")
            if not field.is_half and isinstance(values[0].value, str | int | float)
        }
        value = self._object(fold(tool.schema, tool.schema), (), records)
        self.value = complete(tool, value) if argument_problems(tool.schema, value) else value

    @property
    def note(self) -> str:
        names = words.join(list(dict.fromkeys(".".join(path)[:100] for path in self.blanks))[:10])
        return f"No tool result gives {names}, so the answer holds a blank there." if names else ""

    def _object(
        self, node: JSONObject, path: Path, records: list[Record], row: int = 0
    ) -> JSONObject:
        """Fill an object. Inside an array, its records are an item, which `path[:row]` leads to."""
        declared = dict(islice(node.get("properties", {}).items(), MAX_FIELDS))
        if not declared and node.get("additionalProperties") is not False:
            return next((record.data for record in records if isinstance(record.data, dict)), {})
        nodes = {
            key: self._variant(child, key, records)
            for key, child in declared.items()
            if child is not False
        }
        fields = {
            key: read_field(child, (*path[row:], key), required=True)
            for key, child in nodes.items()
            if child["type"] not in ("object", "array", "null")
        }
        matched = facts.match(list(fields.values()), records)
        value = {}
        for key, child in nodes.items():
            blanks, found = len(self.blanks), len(self.found)
            if key in fields:
                item = self._plain(fields[key], (*path, key), matched.get(fields[key]), records)
            else:
                item = self._nested(child, (*path, key), records, row)
            if len(self.found) > found:
                value[key] = item
            else:
                del self.blanks[blanks:]
                value |= self._absent(child, (*path, key), key in node.get("required", ()))
        return value

    def _variant(self, schema: Any, key: str, records: list[Record]) -> JSONObject:
        """Return, of a union's alternatives, the one that the result under this key has."""
        first, named = fold(schema, self.tool.schema), facts.under(records, key)
        if not named or first == fold(schema, self.tool.schema, 1):
            return first
        variants = (fold(schema, self.tool.schema, number) for number in range(MAX_VARIANTS))
        return next((node for node in variants if self._allows(node, named[0].data)), first)

    def _allows(self, node: JSONObject, data: Any) -> bool:
        return not argument_problems(_wrapped(node, self.tool.schema), {"result": data})

    def _plain(self, field: Field, path: Path, fact: Fact | None, records: list[Record]) -> Any:
        named = [record.data for record in facts.under(records, path[-1])]
        if named and all(data is None for data in named):
            return None
        for value, source in self._offers(field, path, fact, records):
            if (value := facts.converted(field, value)) is not None:
                return self._use(path, value, source)
        return None

    def _offers(
        self, field: Field, path: Path, fact: Fact | None, records: list[Record]
    ) -> Iterator[tuple[Any, str]]:
        """Yield what could be a plain field's value, the best first, each with its source."""
        # An object that is wanted as one plain value is wanted by name.
        for key in ("name", "title", "login"):
            for named in facts.under(facts.under(records, path[-1]), key):
                yield named.data, f"{named.tool[:100]} returned it."
        if fact:
            yield fact.value, fact.source
        if field.kind == "boolean" and (count := _count_behind(field, records)):
            yield (count.value > 0) == {"out", "empty", "no"}.isdisjoint(field.name), count.source
        for record in (record for record in records if isinstance(record.data, str)):
            for said, option in field.options.items():
                if re.search(rf"(?i)(?<!not )\b{re.escape(' '.join(said))}\b", record.data[:2000]):
                    yield option, f"{record.tool[:100]} returned it."
            if not records[1:] and {"condition", "conditions", "status", "state"} & set(field.name):
                yield record.data, f"{record.tool[:100]} returned it."
        yield from ((value.value, value.source) for value in self.said.get(path, ()))
        if _PROSE.intersection(field.name[-1:]):
            limit = int(min(field.schema.get("maxLength", 2000), 2000))
            yield self.prose[:limit], "It is what the model would have said in words."

    def _nested(self, node: JSONObject, path: Path, records: list[Record], row: int) -> Any:
        named = facts.under(records, path[-1])
        if len(path) > MAX_DEPTH or node["type"] == "null" or (named and named[0].data is None):
            return None
        item = fold(node.get("items", {}), self.tool.schema) if node["type"] == "array" else node
        # A map, or a list of plain values, has no named fields to fill one by one.
        is_whole = len(named) == 1 and not (item.get("properties") and named[0].data)
        if is_whole and self._allows(node, named[0].data):
            return self._use(path, named[0].data, f"{named[0].tool[:100]} returned it.")
        if node["type"] == "object":
            return self._object(node, path, records, row) if records or self.said else None
        most = int(min(node.get("maxItems", MAX_ITEMS), MAX_ITEMS))
        fill = self._objects if item["type"] == "object" else self._values
        return fill(item, path, records)[:most]

    def _objects(self, item: JSONObject, path: Path, records: list[Record]) -> list[Any]:
        rows, kept = facts.rows(records, path[-1], item.get("properties", ())), []
        for row in [[row] for row in rows] if records else [[]]:
            blanks, found = len(self.blanks), len(self.found)
            value = self._object(item, path, row, len(path))
            # A search that found nothing has no row, although it had arguments.
            if any("was called with" not in source for _, source in self.found[found:]):
                kept.append(value)
            else:
                del self.blanks[blanks:], self.found[found:]
        return kept

    def _values(self, item: JSONObject, path: Path, records: list[Record]) -> list[Any]:
        """Return every fact with the list's name, or else the name of each thing in that list."""
        known = facts.facts_in(records)
        for keys in (
            (path[-1].removesuffix("s"),),
            (path[-1], "name"),
            (path[-1], "title"),
            (path[-1], "id"),
        ):
            field = read_field(item, keys, required=True)
            scores = {
                fact: facts.closeness(field, fact)
                for fact in known
                if keys[1:] in ((), fact.keys[-1:])
            }
            if best := max(scores.values(), default=0):
                found = [fact for fact, score in scores.items() if score == best]
                self.found.append((path, found[0].source))
                return [facts.converted(field, fact.value) for fact in found]
        self.found += [(path, value.source) for value in self.said.get(path, ())]
        return [value.value for value in self.said.get(path, ())]

    def _use(self, path: Path, value: Any, source: str) -> Any:
        self.found.append((path, source))
        return value

    def _absent(self, node: JSONObject, path: Path, is_required: bool) -> JSONObject:
        # Null even if it is optional: Strands declares so a field that it then insists on.
        if node.get("nullable") and (is_required or node.get("default") is None):
            return {path[-1]: None}
        return {path[-1]: self._blank(node, path)} if is_required else {}

    def _blank(self, node: JSONObject, path: Path) -> Any:
        time_left()
        if "const" in node:
            return node["const"]
        self.blanks.append(path)
        if options := node.get("enum"):
            return next(
                (option for option in options if str(option).lower() in _UNSURE), options[0]
            )
        if node["type"] == "object" and len(path) < MAX_DEPTH:
            return self._object(node, path, [])
        return _BLANKS.get(
            node.get("format", ""), [] if node["type"] == "array" else _BLANKS.get(node["type"])
        )


def _count_behind(flag: Field, records: list[Record]) -> Fact | None:
    """Return the count that settles a flag, as `units` from `get_stock` settles `in_stock`."""
    count = read_field({"type": "integer"}, flag.path[-1:], required=True)
    counts = (fact for fact in facts.facts_in(records) if type(fact.value) is int)
    is_about_amount = len(flag.about) == 1 and flag.about & words.THESAURUS_STEMS
    return next(
        (
            f
            for f in counts
            if is_about_amount and facts.closeness(replace(count, path=tuple(flag.about)), f)
        ),
        None,
    )
