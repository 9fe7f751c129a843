"""Point at the fault in a payload."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from django.utils.safestring import SafeString

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.transcript import Call, Result, Tool, ToolChoice
from courseapp.learn.quizzes.kinds.base import Answer, Grade, Note, Picked, UnreadableAnswerError
from courseapp.learn.quizzes.kinds.outputs import same_output
from courseapp.learn.quizzes.kinds.places import Places
from courseapp.learn.quizzes.kinds.scene import Staged
from courseapp.web.ui.code import with_code

_SOUND: dict[type, str] = {
    Call: "Nothing is wrong with this call itself.",
    Result: "Nothing is wrong with this result itself.",
    Tool: "The provider accepts this declaration.",
    ToolChoice: "The provider accepts this tool choice.",
}


class Fault(Staged, Picked):
    """Point at one part of a request. An answer is a path, such as `messages[2]`."""

    template = "quizzes/kinds/fault.html"
    instruction = "Select one part of the request."

    rule: str = ""

    @cached_property
    def places(self) -> Places:
        return Places(self.scene.request)

    @cached_property
    def faults(self) -> dict[str, str]:
        """Return what is wrong, by place."""
        findings = [finding for finding in self.scene.findings if self.rule in ("", finding.rule)]
        found = {
            key: finding.explanation for finding in findings for key in self.places.blamed(finding)
        }
        if not found and not self.rule:
            found = dict.fromkeys(self._misfiled(), "This output belongs to a different call.")
        if not found and self.rule == "unanswered-call":
            found = dict(self._uncounted())
        if not found:
            raise ValueError(f"request {self.scene.number} has no such fault to point at")
        return found

    def offered(self) -> Iterable[str]:
        return [key for key, _ in self._blocks if key]

    def solution(self) -> Answer:
        return (next(iter(self.faults)),)

    def grade(self, answer: Answer) -> Grade:
        if len(answer) != 1 or answer[0] not in self.places:
            raise UnreadableAnswerError("Select one part of the request.")
        [key] = answer
        if key in self.faults:
            return Grade(True, (Note(with_code(self.faults[key]), right=True),))
        if any(key in self.places.blamed(finding) for finding in self.scene.findings):
            why = "This part is caught up in a fault too, but not the one that you are asked for."
        else:
            why = _SOUND.get(type(self.places[key].node), "Nothing is wrong with this part itself.")
        return Grade(False, (Note(why, with_code(f"`{key}`")),), answer)

    def describe(self, mistake: str) -> str:
        return f"`{mistake}` in {DIALECTS[self.dialect].label}"

    def controls(self, arrangement: tuple[str, ...], answer: Answer) -> dict[str, Any]:
        return {
            "title": self.scene.title,
            "blocks": [
                self.choice(key, html, answer) if key else {"label": html}
                for key, html in self._blocks
            ],
        }

    @cached_property
    def _blocks(self) -> list[tuple[str | None, SafeString]]:
        history = self.scene.dialect.history_key
        # Half of the request is plenty to search: the conversation, or everything else.
        halves = {self.places[key].path[0] == history for key in self.faults}
        shown = {key: item for key, item in self.scene.body.items() if (key == history) in halves}
        return self.places.blocks(shown)

    def _uncounted(self) -> Iterator[tuple[str, str]]:
        """Yield the calls with no result, where the provider says only that results are few."""
        answered = {result.call_id for result in self.scene.results}
        for finding in self.scene.findings:
            if finding.rule == "result-count-mismatch":
                for call in self.scene.calls:
                    if call.id not in answered and (key := self.places.around(call.path)):
                        yield key, finding.explanation

    def _misfiled(self) -> Iterator[str]:
        for key, place in self.places.items():
            output = self.scene.outputs.get(place.call_id)
            result = place.node
            if isinstance(result, Result) and output and not same_output(result.text, output.text):
                yield key
