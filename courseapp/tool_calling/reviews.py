"""Tie each decision to the call that was shown, and run a call at most once for each approval.

LangGraph hands a task's resume values to its `interrupt` calls in the order that they are made,
and starts the task again for each. So the task records which call each question was about, and
which calls have run.
"""

import contextlib
import itertools
import threading
from collections.abc import Iterable
from concurrent.futures import Future
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from langchain_core.runnables import ensure_config
from langgraph.errors import GraphBubbleUp, GraphInterrupt
from langgraph.runtime import get_runtime
from langgraph.types import interrupt

from courseapp.tool_calling import decisions
from courseapp.tool_calling.calls import PendingCall
from courseapp.tool_calling.decisions import Run, Skip
from courseapp.tool_calling.task_records import TaskRecords

_UNFINISHED = " (It was approved before. That run did not finish, and may have taken effect.)"


@dataclass
class _Attempt:
    """What the guarded calls share while their task runs once."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    # Each question asked in the task: the key of its call, or None, and the interrupt's payload.
    questions: list[Any] | None = None
    answered: int = 0
    decisions: dict[str | None, Any] = field(default_factory=dict)
    used_keys: set[str] = field(default_factory=set)
    calls_in_flight: list[Future[None]] = field(default_factory=list)
    is_batch_decided: bool = False
    is_paused: bool = False


_attempts: WeakKeyDictionary[object, dict[int, _Attempt]] = WeakKeyDictionary()
_enclosing_attempt: ContextVar[_Attempt | None] = ContextVar("enclosing_attempt", default=None)
# Two requests can resume one thread at the same moment.
_claim_lock = threading.Lock()


class Review:
    """One guarded call's way through its task. Its methods block on the checkpointer."""

    def __init__(
        self,
        call: PendingCall,
        batch: Iterable[PendingCall],
        records: TaskRecords,
        *,
        has_handler: bool,
    ) -> None:
        self._call, self._batch, self._records = call, batch, records
        self._has_handler = has_handler
        self._claimed: str | None = None
        self._ended: Future[None] = Future()
        # This closure lives exactly as long as the task, through any retries.
        task = ensure_config()["configurable"]["__pregel_scratchpad"].get_null_resume
        info = get_runtime().execution_info
        attempts = _attempts.setdefault(task, {})
        self._attempt = attempts.setdefault(info.node_attempt if info else 1, _Attempt())
        self._attempt.calls_in_flight.append(self._ended)
        self._is_nested = _enclosing_attempt.get() is self._attempt
        _enclosing_attempt.set(self._attempt)

    def decide(self) -> Run | Skip:
        """Collect the decisions on the batch in order, then claim this call's run if it has one."""
        with self._attempt.lock:
            if not self._attempt.is_batch_decided:
                for call in self._batch:
                    self._decision_on(f"{call.fingerprint}-0", decisions.request_for(call))
                self._attempt.is_batch_decided = True
            request = decisions.request_for(self._call)
            keys = (f"{self._call.fingerprint}-{number}" for number in itertools.count())
            while True:
                key = next(key for key in keys if key not in self._attempt.used_keys)
                self._attempt.used_keys.add(key)
                outcome: Run | Skip = Run(self._call.tool_input)
                if not self._has_handler:
                    outcome = decisions.read(self._call, self._decision_on(key, request))
                if isinstance(outcome, Skip) or not (earlier := self._claim(key)):
                    return outcome
                if "result" in earlier:
                    return Skip(earlier["result"])
                request = decisions.request_for(self._call, _UNFINISHED)

    def finish(self, result: Any) -> None:
        if self._claimed:
            # With a result that cannot be stored, a task that runs again asks again.
            with contextlib.suppress(TypeError):
                self._records.put(self._claimed, {"result": result})

    def fail(self, error: Exception) -> None:
        """Let a tool that paused the graph itself go on later, unless that cannot be made safe."""
        if not (self._claimed and isinstance(error, GraphBubbleUp)):
            return
        self._records.put(self._claimed, {})
        if self._has_handler and isinstance(error, GraphInterrupt) and not self._is_ours(error):
            raise RuntimeError(
                f"The handler of {self._call.tool.name} paused a task that holds other guarded "
                "calls, so a decision could reach the wrong one. Use the default handler, or give "
                "each call a task of its own with Send."
            ) from None

    def end(self) -> list[Future[None]]:
        """Return the calls to wait for: a pause ends the task, and would cut off those running."""
        self._ended.set_result(None)
        must_wait = self._attempt.is_paused and not self._is_nested
        return list(self._attempt.calls_in_flight) if must_wait else []

    def _claim(self, key: str) -> dict[str, Any] | None:
        """Record that the call is about to run, or return the record of its earlier run."""
        with _claim_lock:
            earlier: dict[str, Any] | None = self._records.get(f"run-{key}")
            if not earlier:
                self._records.put(f"run-{key}", {"started": True})
                self._claimed = f"run-{key}"
            return earlier

    def _decision_on(self, key: str, request: dict[str, Any]) -> Any:
        """Go through the task's questions in their recorded order, adding this one if it is new."""
        attempt = self._attempt
        if attempt.questions is None:
            attempt.questions = self._records.get("questions") or []
        while attempt.is_paused or key not in attempt.decisions:
            is_new = attempt.answered == len(attempt.questions)
            if is_new:
                attempt.questions.append([key, request])
                self._records.put("questions", attempt.questions)
            question = attempt.questions[attempt.answered]
            try:
                decision = interrupt(question[1])
            except GraphInterrupt:
                attempt.is_paused = True
                raise
            if is_new and request not in self._records.shown_before_fork():
                # Answered before it was asked, so the decision was about something else.
                question[0] = None
                self._records.put("questions", attempt.questions)
            attempt.decisions[question[0]] = decision
            attempt.answered += 1
        return attempt.decisions[key]

    def _is_ours(self, pause: GraphInterrupt) -> bool:
        return any(
            pause.args[0][0].value is request for _, request in self._attempt.questions or []
        )
