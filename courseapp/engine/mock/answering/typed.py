"""An answer in the shape of a schema, filled from the tools' results.

A field that nothing gives is null or left out if the schema allows. Otherwise it gets a blank, such
as "unknown" or 0, and never a plausible value.
"""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from courseapp.engine.mock.answering import scopes
from courseapp.engine.mock.answering.facts import Fact, Record, closeness, converted, facts_in
from courseapp.engine.mock.answering.scopes import MAX_ITEMS, NEAR
from courseapp.engine.mock.arguments.inventing import complete
from courseapp.engine.mock.arguments.values import fits
from courseapp.engine.mock.planning.planner import Planner
from courseapp.engine.mock.planning.retrying import Intent
from courseapp.engine.mock.reading import thesaurus, words
from courseapp.engine.mock.reading.conversation import Step
from courseapp.engine.mock.reading.declarations import MAX_FIELDS, ToolSketch, sketch
from courseapp.engine.mock.reading.fields import EACH, Field, read_field
from courseapp.engine.mock.reading.schema_folding import fold
from courseapp.engine.schemas import argument_problems, schema_problems
from courseapp.engine.schemas.budget import time_left
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.transcript import JSONObject

DEEPEST = 6
MAX_VARIANTS = 6

_PROSE = words.vocabulary("""
    answer comment content description details explanation message note notes output reason
    reasoning reply report response result summary text
""")
_BLANKS: dict[str, Any] = {"string": "unknown", "integer": 0, "number": 0, "boolean": False}
_BLANKS |= {"date": "1970-01-01", "date-time": "1970-01-01T00:00:00Z", "time": "00:00:00Z"}
_BLANKS |= {"email": "unknown@example.com", "uri": "https://example.com/unknown", "duration": "P0D"}
_BLANKS |= {"uuid": "00000000-0000-0000-0000-000000000000", "ipv4": "0.0.0.0", "ipv6": "::"}
_UNSURE = ("unknown", "other", "none", "unspecified", "n/a", "neutral")
_REFORMAT = re.compile(r"(?i)\b(?:format|structured|json|previous|tool call|validation)\b")
_UNKNOWN: Any = object()
Path = tuple[str, ...]


def call_with_answer(outputs: list[ToolSketch], planner: Planner, prose: str) -> tuple[Intent, str]:
    """Returns a call to the output tool that the results fill best, and a note on any blanks."""
    drafts = [_Draft(tool, planner, prose) for tool in outputs[:20]]
    best = max(drafts, key=lambda draft: (draft.found - len(draft.blanks), draft.found))
    reason = "This tool's arguments are the answer, and no other call is needed."
    return Intent(best.tool, best.value, (), reason, best.sources), best.note


def json_answer(schema: Any, planner: Planner, prose: str) -> tuple[str, str]:
    """Returns JSON text that the schema allows, and a note on any blanks."""
    schema = schema or _schema_in(planner.conversation.system) or _schema_in(planner.prompt)
    if not isinstance(schema, dict) or not schema:
        results = [{"arguments": each.args, "result": each.data} for each in _records(planner)]
        return jsontext.dump({"answer": prose} | ({"results": results} if results else {})), ""
    is_object = fold(schema, schema)["type"] == "object"
    if not is_object:
        schema = _wrapped(schema, schema)
    draft = _Draft(sketch("", "", schema), planner, prose)
    return jsontext.dump(draft.value if is_object else draft.value.get("result")), draft.note


def _schema_in(prompt: str) -> JSONObject | None:
    """Returns the last schema in a prompt, which is where JSON mode leaves frameworks to put it."""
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
    """Returns the schema of an object whose one key, `result`, has a part of the root's."""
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


@dataclass
class _Draft:
    tool: ToolSketch
    planner: Planner
    prose: str
    sources: dict[str, str] = field(default_factory=dict)
    blanks: list[str] = field(default_factory=list)
    found: int = 0
    # How many of those found were only a call's arguments.
    echoed: int = 0

    def __post_init__(self) -> None:
        records = _records(self.planner)
        message = self.planner.message
        # A question holds its subject, but not its answer.
        is_question = any(clause.mood == "question" for clause in message)
        least = 5 if is_question or records else 2.5
        said = self.planner.toolset.values_in(message, replace(self.tool, action="answer"))
        self.said = {
            tuple(key for key in each.path if key != EACH): values
            for each, values in said.items()
            if values[0].weight >= least and not (is_question and each.kind == "place")
        }
        value = self._object(fold(self.tool.schema, self.tool.schema), (), records)
        is_valid = not argument_problems(self.tool.schema, value)
        self.value: JSONObject = (
            value if is_valid else complete(replace(self.tool, flat=False), value)
        )

    @property
    def note(self) -> str:
        names = words.join(list(dict.fromkeys(self.blanks))[:10])
        return f"No tool result gives {names}, so the answer holds a blank there." * bool(names)

    def _object(self, node: JSONObject, path: Path, records: list[Record]) -> JSONObject:
        time_left()
        declared = dict(islice(node.get("properties", {}).items(), MAX_FIELDS))
        if not declared and node.get("additionalProperties") is not False:
            return next((each.data for each in records if isinstance(each.data, dict)), {})
        nodes = {
            key: self._variant(child, scopes.under(records, key) or records)
            for key, child in declared.items()
            if child is not False
        }
        fields = {
            key: read_field(child, (*path, key), required=True)
            for key, child in nodes.items()
            if child["type"] not in ("object", "array", "null")
        }
        parts = {key: scopes.parts_for(records, key) for key in nodes if key not in fields}
        rest = scopes.without(records, [each for part in parts.values() for each in part])
        facts = facts_in(records)
        matched = _match(list(fields.values()), facts, records)
        value = {}
        for key, child in nodes.items():
            at, is_needed = (*path, key), key in node.get("required", ())
            blanks, found = len(self.blanks), self.found
            named = scopes.under(records, key)
            if named and all(each.data is None for each in named):
                item = _UNKNOWN
            elif key in fields:
                label = scopes.label_of(named)
                is_labelled = label and fits(child, label.value)
                item = self._plain(
                    fields[key], label if is_labelled else matched.get(fields[key]), facts
                )
            elif len(named) == 1 and self._is_taken_whole(child, named[0].data):
                item = self._use(at, named[0].data, f"{named[0].tool[:100]} returned it.")
            elif records or is_needed or self.said:
                item = self._nested(child, at, parts[key] or rest, is_its_own=bool(parts[key]))
            else:
                item = _UNKNOWN
            if item is not _UNKNOWN and (
                self.found > found or (is_needed and not child.get("nullable"))
            ):
                value[key] = item
                continue
            del self.blanks[blanks:]
            # Null even if it is optional: Strands declares so a field that it then insists on.
            if child.get("nullable") and (is_needed or child.get("default") is None):
                value[key] = None
            elif is_needed:
                value[key] = self._blank(child, at)
        return value

    def _variant(self, schema: Any, records: list[Record]) -> JSONObject:
        """Returns, of a union's alternatives, the one that the results look most like."""
        first = fold(schema, self.tool.schema)
        if first == fold(schema, self.tool.schema, 1):
            return first
        facts = [fact for fact in facts_in(records) if not fact.is_argument]
        held = {fact.keys[-1]: fact.value for fact in facts if fact.keys}

        def likeness(node: JSONObject) -> float:
            if node["type"] != "object":
                return any(fits(node, fact.value) for fact in facts[:1] if not fact.keys)
            declared = node.get("properties", {})
            return sum(
                1 if fits(fold(declared[key], self.tool.schema), held[key]) else -1
                for key in held.keys() & declared.keys()
            )

        return max((fold(schema, self.tool.schema, n) for n in range(MAX_VARIANTS)), key=likeness)

    def _is_taken_whole(self, node: JSONObject, data: Any) -> bool:
        """Whether it fits a map or a list that has no named fields to fill one by one."""
        inner = fold(node.get("items", {}), self.tool.schema) if node["type"] == "array" else node
        if inner.get("properties") and data != []:
            return False
        return not argument_problems(_wrapped(node, self.tool.schema), {"result": data})

    def _plain(self, each: Field, fact: Fact | None, facts: list[Fact]) -> Any:
        if "const" in each.schema:
            return each.schema["const"]
        if fact:
            self.echoed += fact.is_argument
            return self._use(each.path, converted(each, fact.value), fact.source)
        if each.kind == "boolean" and (count := _count_behind(each, facts)):
            is_reversed = not {"out", "empty", "no"}.isdisjoint(each.name)
            return self._use(
                each.path, (count.value > 0) != is_reversed, f"{count.tool} returned {count.value}."
            )
        texts = [f for f in facts if isinstance(f.value, str) and not f.keys]
        for text in texts:
            for said, option in each.options.items():
                if re.search(
                    rf"(?<!not )\b{re.escape(' '.join(said))}\b", text.value[:2000].lower()
                ):
                    return self._use(each.path, option, text.source)
        if said_for_it := self.said.get(each.path):
            return self._use(each.path, said_for_it[0].value, said_for_it[0].source)
        return self._in_words(each, texts)

    def _in_words(self, each: Field, texts: list[Fact]) -> Any:
        if each.schema["type"] == "string" and each.kind != "enum":
            prose = self.prose[: int(min(each.schema.get("maxLength", 2000), 2000))]
            if each.name[-1:] and each.name[-1] in _PROSE and fits(each.schema, prose):
                return self._use(each.path, prose, "It is what the model would have said in words.")
            is_state = not {"condition", "conditions", "status", "state"}.isdisjoint(each.name)
            if is_state and len(texts) == 1 and fits(each.schema, texts[0].value):
                return self._use(each.path, texts[0].value, texts[0].source)
        return _UNKNOWN

    def _nested(
        self, node: JSONObject, path: Path, records: list[Record], *, is_its_own: bool
    ) -> Any:
        """Returns an object or a list. The records are its own if the results name them so."""
        if len(path) > DEEPEST or node["type"] == "null":
            return _UNKNOWN
        if node["type"] == "object":
            is_doubtful = node.get("nullable") and not is_its_own
            return self._object(node, path, scopes.top_level(records) if is_doubtful else records)
        item = fold(node.get("items", {}), self.tool.schema)
        most = int(min(node.get("maxItems", MAX_ITEMS), MAX_ITEMS))
        if item["type"] == "object":
            rows, kept = scopes.rows(records, item.get("properties", ()))[:most], []
            is_said = not records and any(each[: len(path)] == path for each in self.said)
            for row in [[each] for each in rows] or [[]] * is_said:
                blanks, before = len(self.blanks), (self.found, self.echoed)
                value = self._object(self._variant(node["items"], row), path, row)
                if self.found - self.echoed > before[0] - before[1]:
                    kept.append(value)
                else:
                    # A search that found nothing has no row, although it had arguments.
                    del self.blanks[blanks:]
                    self.found, self.echoed = before
            return kept or _UNKNOWN
        # A list of things, wanted as plain values, is wanted by name.
        keys = [path[-1], path[-1].removesuffix("s"), *["name", "title", "id"] * is_its_own]
        known, facts = facts_in(records), []
        for key in keys:
            each = read_field(item, (*path[:-1], key), required=True)
            scored = [(closeness(each, fact), fact) for fact in known]
            best = max((score for score, _ in scored), default=0)
            if facts := [fact for score, fact in scored if score == best > 0][:most]:
                break
        else:
            bare = [fact for fact in known if is_its_own and not fact.keys]
            facts = [fact for fact in bare if converted(each, fact.value) is not None][:most]
        if facts:
            return self._use(path, [converted(each, fact.value) for fact in facts], facts[0].source)
        if said := self.said.get(path):
            return self._use(path, [value.value for value in said[:most]], said[0].source)
        return _UNKNOWN

    def _use(self, path: Path, value: Any, source: str) -> Any:
        self.found += 1
        self.sources.setdefault(path[0], source)
        return value

    def _blank(self, node: JSONObject, path: Path) -> Any:
        time_left()
        self.blanks.append(".".join(key for key in path if key != EACH)[:100])
        self.sources.setdefault(path[0], "Nothing gives it, so it is a blank.")
        if options := node.get("enum"):
            return next((each for each in options if str(each).lower() in _UNSURE), options[0])
        if node["type"] == "array" and len(path) < DEEPEST:
            least = int(min(node.get("minItems", 0), MAX_ITEMS))
            items = node.get("prefixItems", [])[:MAX_ITEMS] or [node.get("items", {})] * least
            return [self._blank(fold(each, self.tool.schema), (*path, EACH)) for each in items]
        if node["type"] == "object" and len(path) < DEEPEST:
            return self._object(node, path, [])
        return _BLANKS.get(node.get("format", ""), _BLANKS.get(node["type"]))


def _match(fields: list[Field], facts: list[Fact], records: list[Record]) -> dict[Field, Fact]:
    """Pairs the closest first. A fact fills a second field only if that is plainly its name too."""
    values: dict[tuple[str, Path], set[Any]] = {}
    for fact in facts:
        values.setdefault((fact.tool, fact.keys), set()).add(fact.value)
    pairs = []
    for each in fields:
        time_left()
        for fact in facts:
            has_rivals = len(values[fact.tool, fact.keys]) > 1 and not fact.is_argument
            if score := scopes.fitness(each, fact, has_rivals=has_rivals):
                pairs.append((score, each, fact))
        if (length := scopes.length_for(each, records)) and fits(each.schema, length.value):
            pairs.append((NEAR, each, length))
    if sum(each.kind in ("integer", "number") for each in fields) > 1:
        # A bare number fills a field of an unrelated name only if there is no other for it.
        pairs = [(score, each, fact) for score, each, fact in pairs if fact.keys or score > 1]
    matched: dict[Field, Fact] = {}
    for score, each, fact in sorted(pairs, key=lambda pair: (-pair[0], len(pair[2].keys))):
        is_spent = any((o.tool, o.value) == (fact.tool, fact.value) for o in matched.values())
        if each not in matched and (score >= NEAR or not is_spent):
            matched[each] = fact
    return matched


def _count_behind(flag: Field, facts: list[Fact]) -> Fact | None:
    """Returns the count that settles a flag, as `units` from `get_stock` settles `in_stock`."""
    related = flag.about | thesaurus.suggesting(flag.about)
    for fact in facts:
        about = words.stems(words.split(" ".join(fact.keys) or fact.tool[:100]))
        is_count = type(fact.value) is int and not fact.is_argument
        topic = (
            words.stems(words.split(fact.tool[:100])) if not about - {"count", "quantit"} else about
        )
        if is_count and len(flag.about) == 1 and related & topic:
            return fact
    return None
