"""Be the model: the learner writes the reply to a request."""

from dataclasses import dataclass
from functools import cached_property

from django.http import QueryDict

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime import history
from courseapp.engine.runtime.providers import received, refusal_of
from courseapp.engine.runtime.state import CAN_SEND, MoveError, read_json
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.transcript import Call, JSONObject, Request, Tool, ToolChoice
from courseapp.practice.playground import limits
from courseapp.practice.playground.forms import indented
from courseapp.practice.playground.viewed_run import ViewedRun

_BLANKS: JSONObject = {"integer": 0, "number": 0, "boolean": False, "array": [], "object": {}}


@dataclass(frozen=True)
class ReplyOption:
    """One way to reply: a call to this tool or, without one, words."""

    tool: Tool | None
    text: str
    is_open: bool

    @property
    def parameters(self) -> list[tuple[str, str]]:
        """Each parameter's name, and what the declaration tells the model about it."""
        described = _properties(self.tool).items() if self.tool else ()
        return [(name, _describe(schema)) for name, schema in described]


@dataclass
class ModelTurn:
    viewed: ViewedRun
    # Of the request that is being answered.
    number: int
    # The events before that request.
    keep: int
    # The form that was just refused, so that nothing typed is lost.
    draft: QueryDict

    @property
    def is_next(self) -> bool:
        return self.keep == len(self.viewed.events)

    @property
    def needs_fork(self) -> bool:
        """Whether more than the model's own reply would be lost by replacing it."""
        later = self.viewed.events[self.keep + 1 :]
        kept = ev.Started | ev.RequestSent | ev.UserSaid | ev.Configured | ev.ResultsWritten
        return any(isinstance(event, kept | ev.Tampered | ev.Edited) for event in later)

    @property
    def refusal(self) -> ev.Refused | None:
        return refusal_of(self._sent, self.viewed.speaks)

    @property
    def options(self) -> list[ReplyOption]:
        """What the request allows: a provider holds its model to `tool_choice`."""
        choice = self._request.tool_choice or ToolChoice()
        named = (t for t in self._request.functions if not choice.names or t.name in choice.names)
        tools: list[Tool | None] = [] if choice.mode == "none" else [*named]
        if choice.mode != "required" or not tools:
            tools.append(None)
        return [self._option(tool, is_only=len(tools) == 1) for tool in tools]

    @property
    def allows_parallel(self) -> bool:
        return self._request.parallel is not False

    def said(self, tool: str, text: str) -> str | list[Call]:
        """The learner's reply as prose or calls. Wrong arguments are left for the gates to find."""
        if tool not in (each.tool.name if each.tool else "" for each in self.options):
            raise MoveError("This request does not allow that reply.")
        if not tool:
            if not text.strip():
                raise MoveError("Write what the model says.")
            return text.strip()
        value = read_json(text)
        each_call = value if isinstance(value, list) and self.allows_parallel else [value]
        if not (each_call and all(isinstance(args, dict) for args in each_call)):
            raise MoveError("A call’s arguments must be one JSON object.")
        if len(each_call) > limits.CALLS_IN_A_REPLY:
            raise MoveError(f"A reply may hold {limits.CALLS_IN_A_REPLY} calls.")
        return [Call(id=None, name=tool, arguments=jsontext.dump(args)) for args in each_call]

    @cached_property
    def _sent(self) -> Request:
        return history.transcript(self.viewed.events_in(self.viewed.speaks)[: self.keep]).request()

    @cached_property
    def _request(self) -> Request:
        return received(self._sent, self.viewed.speaks)

    def _option(self, tool: Tool | None, *, is_only: bool) -> ReplyOption:
        if self.draft.get("move") == "reply" and self.draft.get("tool") == (
            tool.name if tool else ""
        ):
            return ReplyOption(tool, str(self.draft.get("text", "")), is_open=True)
        return ReplyOption(tool, indented(_blank_arguments(tool)) if tool else "", is_only)


def model_turn(viewed: ViewedRun, number: object, draft: QueryDict) -> ModelTurn | None:
    """The turn that answers the request with this number, past or next, if there is one."""
    starts = {each.number: each.position for each in viewed.exchanges}
    if viewed.state.phase in CAN_SEND:
        starts[viewed.state.requests + 1] = len(viewed.events)
    found = (ModelTurn(viewed, n, keep, draft) for n, keep in starts.items() if str(n) == number)
    return next(found, None)


def _properties(tool: Tool) -> dict[str, JSONObject]:
    match tool.schema:
        case {"properties": dict(found)}:
            return {name: each if isinstance(each, dict) else {} for name, each in found.items()}
    return {}


def _blank_arguments(tool: Tool) -> JSONObject:
    """A value to overwrite for each required parameter, or for all if none is required."""
    properties = _properties(tool)
    required = tool.schema.get("required") if properties else None
    names = [name for name in properties if isinstance(required, list) and name in required]
    return {
        name: _BLANKS.get(str(properties[name].get("type")), "") for name in names or properties
    }


def _describe(schema: JSONObject) -> str:
    options = f"One of {jsontext.dump(schema['enum'])}" if "enum" in schema else ""
    said = (str(schema.get("description", "")).rstrip("."), options)
    return ev.clip(". ".join(filter(None, said)) or str(schema.get("type", "")), 200)
