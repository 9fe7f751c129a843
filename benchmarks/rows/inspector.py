"""the inspector's CPU time"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median
from typing import Any

from benchmarks.servers import ROOT
from benchmarks.trial import Trial, at_most, show, summarise
from courseapp.engine.inspection.command import MAX_MEGABYTES
from courseapp.engine.inspection.diff import unified_diff
from courseapp.engine.inspection.inspection import inspect
from courseapp.engine.inspection.outcomes import Inspection
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.transcript import Call, Message, Request, Result, Text, Tool

_MB = 1 << 20
# How often a call goes unanswered.
_FAULTS = {"nothing to mend": 0, "1 call in 50 faulty": 50, "every call faulty": 1}


def run(trial: Trial) -> None:
    _growth(trial)
    _command(trial)


def _growth(trial: Trial) -> None:
    """Show the range over the dialects, at two sizes."""
    jobs: dict[str, tuple[Callable[[Any], str], Callable[[str], object]]] = {
        "read JSON and check": (json.dumps, inspect),
        "read a Python repr and check": (repr, inspect),
        "read, check, repair and diff": (json.dumps, _fix),
    }
    for size in map(trial.scaled, (1_000, 10_000)):
        bodies = [dialect.encode_request(_conversation(size, 50)) for dialect in DIALECTS.values()]
        for name, (write, work) in jobs.items():
            times = [median(_cpu(work, write(body)) for _ in range(3)) for body in bodies]
            summarise(f"{name}, {size:,} messages", [1000 * seconds for seconds in times], "ms")


def _command(trial: Trial) -> None:
    for name, fault_every in _FAULTS.items():
        text = chat_request(trial.scaled(20 * _MB), fault_every)
        plain, fixed = _cpu(_run_command, text), _cpu(_run_command, text, "--fix")
        show(f"the command, {len(text) / _MB:.2g} MB, {name}", plain, "s")
        at_most("  with --fix, as a multiple", fixed / plain, 2)
    show(
        f"refusing over {MAX_MEGABYTES} MB",
        _cpu(_run_command, " " * (MAX_MEGABYTES * _MB + 1)),
        "s",
    )


def chat_request(size: int, fault_every: int) -> str:
    """Return a Chat request of about this many bytes."""

    def written(messages: int) -> str:
        return json.dumps(
            DIALECTS["openai-chat"].encode_request(_conversation(messages, fault_every))
        )

    return written(size * 1_000 // len(written(1_000)))


def _conversation(size: int, fault_every: int) -> Request:
    """Return calls and results in turn, with some calls left unanswered."""
    messages = [Message(role="user", parts=[Text(text="Count the stock.")])]
    for step in range(size // 2):
        call = Call(id=f"call_{step}", name="get_stock", arguments=f'{{"sku":"A{step}"}}')
        result = Result(call_id=call.id, content=[Text(text='{"units":4}')])
        messages.append(Message(role="assistant", parts=[call]))
        if fault_every and step % fault_every == 0:
            messages.append(Message(role="user", parts=[Text(text="Go on.")]))
        else:
            messages.append(Message(role="tool", parts=[result]))
    tool = Tool(name="get_stock", schema={"type": "object", "properties": {}})
    return Request(model="mock", messages=messages, tools=[tool])


def _cpu(work: Callable[..., object], *arguments: str) -> float:
    start = _cpu_seconds()
    work(*arguments)
    return _cpu_seconds() - start


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def _fix(text: str) -> None:
    inspection = inspect(text)
    assert isinstance(inspection, Inspection)
    unified_diff(inspection.body, inspection.repair().body)


def _run_command(text: str, *options: str) -> None:
    command = [sys.executable, str(ROOT / "manage.py"), "inspect", "-", *options]
    subprocess.run(command, input=text.encode(), capture_output=True, check=False)
