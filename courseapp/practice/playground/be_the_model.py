"""Be the model: the learner writes the reply to a request."""

from dataclasses import dataclass

from django.http import QueryDict
from django.utils.functional import cached_property

from courseapp.engine.mock.explanation import CallReason
from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime import history
from courseapp.engine.runtime.providers import received, refusal_of
from courseapp.engine.runtime.state import CAN_SEND, MoveError, read_json
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.transcript import Call, JSONObject, Request, Tool, ToolChoice
from courseapp.practice.playground import limits
from courseapp.practice.playground.forms import indented
from courseapp.practice.playground.viewed_run import ViewedRun
from courseapp.practice.playground.why import Why

_BLANKS: JSONObject = {"integer": 0, "number": 0, "boolean": False, "array": [], "object": {}}


@dataclass(frozen=True)
class ReplyOption:
    """One way to reply: a call to this tool or, without one, words."""

    tool: Tool | None
    text: str
    is_open: bool

    @property
    def parameters(self) -> list[tuple[str, str]]:
        """List each parameter's name and description."""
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
        """Return whether more than the old reply would be lost by replacing it."""
        later = self.viewed.events[self.keep + 2 :]
        went_on = any(isinstance(event, ev.Started | ev.RequestSent) for event in later)
        return went_on or bool(self.viewed.moves_from(self.keep + 2))

    @property
    def why(self) -> Why | None:
        return self.viewed.reasons_for(self.number)

    @cached_property
    def proposals(self) -> list[CallReason]:
        """Return the calls that the mock proposed and did not make, if the request allows them."""
        proposed = self.why.explanation.proposals if self.why else ()
        allowed = [call for call in proposed if call.tool in self._allowed]
        return allowed if self.allows_parallel else allowed[:1]

    @property
    def proposed_calls(self) -> list[Call]:
        """Return the proposals as calls, or none if any lacks a required argument."""
        if any(call.missing for call in self.proposals):
            return []
        return [_call(call.tool, call.args) for call in self.proposals]

    @property
    def refusal(self) -> ev.Refused | None:
        return refusal_of(self._sent, self.viewed.speaks)

    @property
    def options(self) -> list[ReplyOption]:
        return [self._option(name, tool) for name, tool in self._allowed.items()]

    @property
    def allows_parallel(self) -> bool:
        return self._request.parallel is not False

    def said(self, tool: str, text: str) -> str | list[Call]:
        """Read the learner's reply as prose or calls, leaving wrong arguments to the gates."""
        if tool not in self._allowed:
            raise MoveError("This request does not allow that reply.")
        if not tool:
            if not text.strip():
                raise MoveError("Write what the model says.")
            return text.strip()
        value = read_json(text)
        arguments = value if isinstance(value, list) and self.allows_parallel else [value]
        if not (arguments and all(isinstance(args, dict) for args in arguments)):
            raise MoveError("A call’s arguments must be one JSON object.")
        if len(arguments) > limits.CALLS_IN_A_REPLY:
            raise MoveError(f"A reply may hold {limits.CALLS_IN_A_REPLY} calls.")
        return [_call(tool, args) for args in arguments]

    @cached_property
    def _sent(self) -> Request:
        return history.transcript(self.viewed.events_in(self.viewed.speaks)[: self.keep]).request()

    @cached_property
    def _request(self) -> Request:
        return received(self._sent, self.viewed.speaks)

    @cached_property
    def _allowed(self) -> dict[str, Tool | None]:
        """Return the tools that `tool_choice` allows by name, and "" if it allows words."""
        choice = self._request.tool_choice or ToolChoice()
        tools = [] if choice.mode == "none" else self._request.functions
        named = {tool.name: tool for tool in tools if not choice.names or tool.name in choice.names}
        return {**named} if named and choice.mode == "required" else {**named, "": None}

    def _option(self, name: str, tool: Tool | None) -> ReplyOption:
        if self.draft.get("move") == "reply" and self.draft.get("tool") == name:
            return ReplyOption(tool, str(self.draft.get("text", "")), is_open=True)
        if tool is None:
            return ReplyOption(None, "", len(self._allowed) == 1)
        blank = _blank_arguments(tool)
        filled = [
            {key: blank.get(key, "") for key in call.missing} | call.args
            for call in self.proposals
            if call.tool == name
        ]
        is_proposed = bool(filled) and self.proposals[0].tool == name and "tool" not in self.draft
        text = indented(filled if len(filled) > 1 else next(iter(filled), blank))
        return ReplyOption(tool, text, is_proposed or len(self._allowed) == 1)


def model_turn(viewed: ViewedRun, number: object, draft: QueryDict) -> ModelTurn | None:
    """Find the turn that answers the request with this number, past or next."""
    starts = {sent.number: sent.position for sent in viewed.exchanges}
    if viewed.state.phase in CAN_SEND:
        starts[viewed.state.requests + 1] = len(viewed.events)
    found = (ModelTurn(viewed, n, keep, draft) for n, keep in starts.items() if str(n) == number)
    return next(found, None)


def _call(tool: str, args: JSONObject) -> Call:
    return Call(id=None, name=tool, arguments=jsontext.dump(args))


def _properties(tool: Tool) -> dict[str, JSONObject]:
    match tool.schema:
        case {"properties": dict(found)}:
            return {name: spec if isinstance(spec, dict) else {} for name, spec in found.items()}
    return {}


def _blank_arguments(tool: Tool) -> JSONObject:
    """Give a blank to each required parameter, or to all if none is required."""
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
