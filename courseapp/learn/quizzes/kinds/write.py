"""Write the message: the learner's JSON goes back into the request, and the wire rules judge it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from django.utils.safestring import SafeString

from courseapp.engine.content.explaining import Location
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.findings import DecodeError, Finding
from courseapp.engine.wire.rules import check
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.engine.wire.transcript import JSONObject, Node, Path, Request, Result, Tool
from courseapp.learn.quizzes.kinds import meaning
from courseapp.learn.quizzes.kinds.base import Answer, Grade, Note, Typed, UnreadableAnswerError
from courseapp.learn.quizzes.kinds.scene import Staged
from courseapp.learn.quizzes.kinds.unknown_fields import adds_fields, unknown_fields, unknown_tags
from courseapp.learn.quizzes.kinds.wrappers import wrappings
from courseapp.web.figures.locate import value_at
from courseapp.web.ui.code import with_code
from courseapp.web.ui.json_lines import lines
from courseapp.web.ui.payload import render_payload

_MAX_NOTES = 3
# Their explanations say only that the form is wrong.
_NEED_THEIR_FIX = ("result-wrong-type", "wrong-tool-shape")
_MISSHAPEN = ("wrong-result-shape", "wrong-call-shape")
_SLIPS = {
    **dict.fromkeys("“”", "Use straight quotation marks."),
    '"{"': 'Inside a string, write each quotation mark as \\".',
    "{'": "JSON takes double quotation marks.",
    "```": "Leave out the backticks around it.",
    "}\n{": "Put a comma between two objects.",
    "\xa0": "It holds a no-break space, as text copied from a page can. Type that space again.",
    **dict.fromkeys([": True", ": False"], "JSON writes true and false in lower case."),
}
_GAP = SafeString('<span class="l gap">Your answer goes here</span>')


@dataclass(frozen=True)
class _Gap:
    """A run of items in one of the request's lists."""

    path: Path
    start: int
    stop: int

    @classmethod
    def over(cls, first: Node, last: Node) -> "_Gap":
        return cls(first.path[:-1], int(first.path[-1]), int(last.path[-1]) + 1)

    def filled(self, body: JSONObject, items: list[Any]) -> JSONObject:
        """Return a body with the items in the gap, copying only the containers around it."""
        inner: Any = (filled := dict(body))
        for key in self.path:
            inner[key] = inner[key].copy()
            inner = inner[key]
        inner[self.start : self.stop] = items
        return filled

    def places(self, count: int) -> list[Path]:
        """Return where `count` items stand once they are put in the gap."""
        return [(*self.path, self.start + index) for index in range(count)]

    def holds(self, node: Node, count: int) -> bool:
        return node.path[: len(self.path) + 1] in self.places(count)


class Write(Staged, Typed):
    template = "quizzes/kinds/write.html"
    instruction = "Type JSON: one object, or a list of them. Spacing and key order do not matter."

    missing: Literal["results", "calls", "tool"]
    tool: str = ""
    starter: str = ""

    @cached_property
    def gap(self) -> _Gap:
        scene = self.scene
        if self.missing == "tool":
            return _Gap.over(self._declaration, self._declaration)
        if not scene.results or any(message.text for message in scene.after_turn):
            raise ValueError(f"request {scene.number} does not end with results")
        messages = scene.turn if self.missing == "calls" else scene.after_turn
        return _Gap.over(messages[0], messages[-1])

    def read(self, posted: Sequence[str]) -> Answer:
        answer = super().read(posted)
        return () if answer and answer[0].strip() == self.starter.strip() else answer

    def solution(self) -> Answer:
        items = self._taken_out
        return (json.dumps(items[0] if len(items) == 1 else items, indent=2),)

    def grade(self, answer: Answer) -> Grade:
        items = self._items(answer)
        differences = dict(self._differences(items))
        if differences and (outline := self._missing_wrapper(items)):
            why = f"That is right but for its wrapper. It belongs at `HERE` in `{outline}`."
            differences = {"missing-wrapper": why}
        notes = tuple(Note(with_code(why)) for why in differences.values())
        return Grade(not differences, notes[:_MAX_NOTES], tuple(differences))

    def describe(self, mistake: str) -> str:
        return RULES[mistake].title if mistake in RULES else meaning.MISTAKES.get(mistake, mistake)

    def worked_answer(self) -> str:
        listing = render_payload(json.loads(*self.solution()), title="One right answer")
        return listing + self.prose(self.explanation)

    def controls(self, arrangement: tuple[str, ...], answer: Answer) -> dict[str, Any]:
        text = answer[0] if answer else self.starter
        return {
            "title": self.scene.title,
            "listing": self._listing,
            "outputs": self._outputs,
            "text": text,
            "rows": min(max(text.count("\n") + 2, 8), 24),
        }

    def problems(self) -> Iterator[tuple[Location, str]]:
        yield from super().problems()
        if bool(self.tool) != (self.missing == "tool"):
            yield ("missing",), "`missing: tool` and `tool: NAME` go together"
        if self.starter and not self.fixed:
            yield ("starter",), "a starter is in one dialect, so it needs `fixed: true`"

    def _items(self, answer: Answer) -> list[Any]:
        value = _parse(self.typed(answer, "Write your answer first."))
        items = value if isinstance(value, list) else [value]
        if not items or not all(isinstance(item, dict) for item in items):
            raise UnreadableAnswerError("That is JSON, but not an object or a list of objects.")
        for key in self.gap.path:
            if isinstance(items[0].get(key), dict | list):
                raise UnreadableAnswerError(
                    f'Write only what goes in the gap, without "{key}" around it.'
                )
        return items

    def _missing_wrapper(self, items: list[Any]) -> str | None:
        """Return the outline of a wrapper that is all that the answer lacks, if there is one."""
        for outline, wrapped in wrappings(items, self._taken_out[0]):
            if not any(self._differences(wrapped)):
                return outline
        return None

    def _differences(self, items: list[Any]) -> Iterator[meaning.Difference]:
        scene = self.scene
        body = self.gap.filled(scene.body, items)
        try:
            request = scene.dialect.decode_request(body)
        except DecodeError as error:
            yield "unreadable-shape", f"{scene.dialect.label} cannot read that: {error}"
            return
        given = {
            (finding.rule, finding.call_id)
            for finding in scene.findings
            if finding.severity != "error"
        }
        found = [
            finding
            for finding in check(request, scene.dialect)
            if (finding.rule, finding.call_id) not in given
        ]
        # `unknown_fields` names these below, and in every dialect.
        found = [finding for finding in found if finding.rule != "unknown-field"]
        if found and self.missing == "results" and not self._results_in(request, len(items)):
            why = f"{scene.dialect.label} finds no result in that. Check its `role` or `type`."
            yield found[0].rule, why
            return
        yield from ((finding.rule, _explained(finding)) for finding in found)
        # A part in the wrong shape is not read to its end, so its real fields would seem unknown.
        is_read = not any(finding.rule in _MISSHAPEN for finding in found)
        # Looking for unknown fields decodes the request again, which most answers can be spared.
        if is_read and adds_fields(items, self._taken_out):
            yield from unknown_fields(body, scene.dialect, self.gap.places(len(items)))
        if not found and self.missing == "results":
            yield from unknown_tags(items, scene.dialect)
        if not found:
            yield from self._differences_in_meaning(request, len(items))

    def _differences_in_meaning(self, request: Request, count: int) -> Iterator[meaning.Difference]:
        scene = self.scene
        if self.missing == "tool":
            tools = [tool for tool in request.functions if self.gap.holds(tool, count)]
            return meaning.tool_differences(tools, self._declaration)
        written = [message for message in request.messages if self.gap.holds(message, count)]
        if self.missing == "calls":
            calls = [
                call for message in written if message.role == "assistant" for call in message.calls
            ]
            return meaning.call_differences(calls, scene.calls)
        if not all(message.results and message.results == message.parts for message in written):
            why = "Write only the results. The next turn is the model’s."
            return iter([("extra-message", why)])
        arguments = {call.id: call.args for call in scene.calls}
        wanted = [
            meaning.Expected(result, self._output_of(result.call_id), arguments.get(result.call_id))
            for result in scene.results
        ]
        return meaning.result_differences(self._results_in(request, count), wanted)

    def _results_in(self, request: Request, count: int) -> list[Result]:
        written = (message for message in request.messages if self.gap.holds(message, count))
        return [
            result
            for message in written
            if message.role != "assistant"
            for result in message.results
        ]

    def _output_of(self, call_id: str | None) -> str:
        if call_id not in self.scene.outputs:
            raise ValueError(f"no tool returned the result '{call_id}'; use a sound request")
        return self.scene.outputs[call_id].text

    @cached_property
    def _taken_out(self) -> list[Any]:
        return list(value_at(self.scene.body, self.gap.path)[self.gap.start : self.gap.stop])

    @cached_property
    def _declaration(self) -> Tool:
        for tool in self.scene.request.functions:
            if tool.name == self.tool:
                return tool
        raise ValueError(f"request {self.scene.number} declares no tool '{self.tool}'")

    @cached_property
    def _listing(self) -> SafeString:
        gap = self.gap
        # Too long to share a line with its neighbours.
        body = gap.filled(self.scene.body, [" " * 100])
        if self.missing == "tool":
            # The other declarations would be a template to copy.
            del value_at(body, gap.path)[gap.start + 1 :], value_at(body, gap.path)[: gap.start]
        place = (*gap.path, 0 if self.missing == "tool" else gap.start)
        laid_out = lines({gap.path[0]: body[str(gap.path[0])]})
        return SafeString(
            "".join(_GAP if line.path == place else line.render() for line in laid_out)
        )

    @cached_property
    def _outputs(self) -> list[tuple[str, str]]:
        if self.missing != "results":
            return []
        return [
            (f"{call.name}({call.arguments}) {'failed' if out.is_error else 'returned'}", out.text)
            for call in self.scene.calls
            if (out := self.scene.outputs.get(call.id))
        ]


def _explained(finding: Finding) -> str:
    fix = RULES[finding.rule].fix if finding.rule in _NEED_THEIR_FIX else ""
    return f"{finding.explanation} {fix}".rstrip()


def _parse(text: str) -> Any:
    try:
        return jsontext.load(text)
    except jsontext.JSONTextError as error:
        # Objects with commas between them, as they would stand in the request's own list.
        listed = jsontext.structure(f"[{text.rstrip().removesuffix(',')}]")
        if listed:
            return listed
        advice = next((f" {tip}" for sign, tip in _SLIPS.items() if sign in text), "")
        raise UnreadableAnswerError(f"That is not JSON: {error}.{advice}") from None
