"""The tool loop, one step at a time. Each method appends to `events`."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import replace

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime import gates, retries, shop, tampering
from courseapp.engine.runtime.config import Config
from courseapp.engine.runtime.execution import Executor
from courseapp.engine.runtime.providers import Provider, ProviderEvent, ask_mock
from courseapp.engine.runtime.state import (
    AUTOMATIC,
    CAN_SEND,
    CAN_SPEAK,
    MoveError,
    Phase,
    read_json,
    state_of,
)
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import DecodeError
from courseapp.engine.wire.transcript import Call

_LOST = "Error: the server stopped during this call, so it is not known whether it completed."


class Loop:
    def __init__(
        self,
        events: Iterable[ev.Event],
        dialect: Dialect,
        *,
        provider: Provider = ask_mock,
        in_call_order: bool = True,
        max_seconds: float = math.inf,
        claim: Callable[[list[ev.Event]], object] | None = None,
    ) -> None:
        """Take up a run after these events.

        `claim` is given the events before a tool runs or a real model is paid.
        It stores them, and raises if somebody else has moved the run on. After `max_seconds`
        seconds, `run` pauses at the next step.
        Without `in_call_order`, results join the transcript as their calls finish.
        """
        self.events = list(events)
        self.state = state_of(self.events)
        self._dialect = dialect
        self._provider = provider
        self._in_call_order = in_call_order
        self._claim = claim
        self._deadline = time.monotonic() + max_seconds

    @property
    def config(self) -> Config:
        return self.state.transcript.config

    def configure(self, config: Config) -> None:
        if not self.state.can_configure:
            raise MoveError("Settings cannot change while a call is under review or running.")
        self._record(ev.Configured(config=config))

    def say(self, text: str) -> None:
        self._require(CAN_SPEAK, "Finish this turn before you send another message.")
        self._record(ev.UserSaid(text=text))

    def run(self, before_request: int | None = None) -> None:
        """Step until a person is needed, or until that request is next."""
        while self.state.phase in AUTOMATIC and time.monotonic() < self._deadline:
            if self.state.phase == "send" and self.state.requests + 1 == before_request:
                return
            self.step()

    def step(self) -> None:
        """Send a request (or retry it), check a reply's calls, or run them."""
        match self.state.phase:
            case "check":
                self._check()
            case "execute":
                calls = list(self.state.open_calls.values())
                self._start(*self.state.open_calls)
                self._record(*self._executor().run_all(calls))
            case "running":
                self._give_up()
            case _:
                self._require(CAN_SEND, "There is nothing to send yet.")
                self._send()

    def decide(self, call_id: str, decision: ev.Decision, detail: str = "") -> None:
        if self.state.phase != "review" or call_id not in self.state.reviews:
            raise MoveError("That call has already been decided.")
        call = self.state.open_calls[call_id]
        if decision == "accept" and detail.strip():
            # The arguments as the reviewer left them in the editor: a change there is meant.
            decision = "accept" if read_json(detail) == call.args else "edit"
        if decision == "response" and not detail.strip():
            raise MoveError("Write the response that the model should read.")
        # A reviewer's arguments are input like any other, so they meet the same gates.
        checks = self._admit_edit(call_id, call.name, detail) if decision == "edit" else []
        detail = "" if decision == "accept" else detail
        decided = ev.ReviewDecided(call_id=call_id, decision=decision, detail=detail)
        self._record(decided, *checks)
        self._start(call_id)
        self._record(*self._executor().run(call, decided))

    def tamper(self, action: ev.Tamper) -> None:
        self._require(CAN_SEND, "The wire can be broken only just before a request.")
        event = tampering.plan(action, self.state.transcript.messages)
        if event is None:
            raise MoveError("The transcript has too few results for that.")
        self._record(event)

    def edit(self, text: str) -> None:
        self._require(CAN_SEND, "A request can be edited only just before it is sent.")
        body = read_json(text)
        self._require_readable(body)
        self._record(ev.Edited(dialect=self._dialect.id, body=jsontext.dump(body)))

    def write_results(self, text: str) -> None:
        self._require(("write",), "No call is waiting for a result.")
        value = read_json(text)
        messages = value if isinstance(value, list) else [value]
        self._require_readable({self._dialect.history_key: messages})
        self._record(ev.ResultsWritten(dialect=self._dialect.id, messages=jsontext.dump(messages)))

    def reply_as_model(self, said: str | list[Call]) -> None:
        """Send the next request, and answer it with this prose or these calls."""
        self._require(CAN_SEND, "There is no request to reply to.")
        number = self.state.requests + 1
        answer = ask_mock(self.state.transcript.request(), self._dialect, number, 0, said)
        if isinstance(answer, ev.Refused):
            raise MoveError(f"No model would see request {number}. {answer.refusal.message}")
        self._exchange(answer)

    def _send(self) -> None:
        state = self.state
        if self.config.real and self._claim:
            self._claim(self.events)
        request = state.transcript.request()
        answer = self._provider(request, self._dialect, state.requests + 1, state.setbacks)
        self._exchange(answer)
        # A real model's retries would take real time and money, so those are the learner's to make.
        if not self.config.real and (wait := retries.wait_after(answer, state.setbacks)):
            self._record(wait)

    def _exchange(self, answer: ProviderEvent) -> None:
        self._record(
            ev.RequestSent(number=self.state.requests + 1, dialect=self._dialect.id), answer
        )
        if isinstance(answer, ev.Replied) and not answer.reply.message.calls:
            self._check()

    def _check(self) -> None:
        assert self.state.reply is not None
        self._record(*gates.check_reply(self.state.reply, self.state.open_calls, self.config))

    def _start(self, *call_ids: str) -> None:
        self._record(ev.Started(call_ids=call_ids))
        if self._claim:
            self._claim(self.events)

    def _give_up(self) -> None:
        """Answer calls that a dead process left. Running them again could refund twice."""
        for call_id in list(self.state.running):
            call = self.state.open_calls[call_id]
            executed = ev.Executed(
                call_id=call_id,
                name=call.name,
                helper="crash recovery",
                given=ev.clip(call.arguments),
                returned=_LOST,
                outcome="lost",
            )
            result = ev.ResultAdded(call_id=call_id, name=call.name, text=_LOST, is_error=True)
            self._record(executed, result)

    def _admit_edit(self, call_id: str, name: str, text: str) -> list[ev.Checked]:
        args = read_json(text)
        if not isinstance(args, dict):
            raise MoveError("The arguments must be one JSON object.")
        checks = gates.admit(call_id, name, args, self.config)
        if not checks[-1].passed:
            raise MoveError(f"The {checks[-1].gate} gate refused your edit: {checks[-1].returned}")
        return checks

    def _executor(self) -> Executor:
        return Executor(self.config, shop.orders_after(self.events))

    def _require(self, phases: tuple[Phase, ...], problem: str) -> None:
        if self.state.phase not in phases:
            raise MoveError(problem)

    def _require_readable(self, body: object) -> None:
        try:
            request = self._dialect.decode_request(body)
        except DecodeError as error:
            raise MoveError(f"{self._dialect.label} cannot read that: {error}") from None
        if not request.messages:
            raise MoveError("There must be at least one message.")

    def _record(self, *events: ev.Event) -> None:
        for event in events:
            if isinstance(event, ev.ResultAdded):
                event = replace(event, in_call_order=self._in_call_order)
            self.events.append(event)
            self.state.apply(event)
        if self.state.phase in CAN_SEND and self.state.over_budget:
            self._record(ev.Stopped(reason="budget"))
