"""the inspector's CPU time, from the fastest dialect to the slowest"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median
from typing import Any

from benchmarks.servers import ROOT
from benchmarks.trial import Trial, summarise
from courseapp.engine.inspection.diff import unified_diff
from courseapp.engine.inspection.inspection import Inspection, inspect
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.transcript import Call, Message, Request, Result, Text, Tool


def run(trial: Trial) -> None:
    jobs: dict[str, tuple[Callable[[Any], str], Callable[[str], object]]] = {
        "read JSON and check": (json.dumps, inspect),
        "read a Python repr and check": (repr, inspect),
        "read, check, repair and diff": (json.dumps, _fix),
        "the whole command": (json.dumps, _command),
    }
    for size in map(trial.scaled, (1_000, 10_000)):
        bodies = [dialect.encode_request(_conversation(size)) for dialect in DIALECTS.values()]
        for name, (write, work) in jobs.items():
            times = [median(_cpu_ms(work, write(body)) for _ in range(3)) for body in bodies]
            summarise(f"{name}, {size:,} messages", times, "ms")


def _conversation(size: int) -> Request:
    """Calls and results in turn, with every fiftieth call left unanswered."""
    messages = [Message(role="user", parts=[Text(text="Count the stock.")])]
    for step in range(size // 2):
        call = Call(id=f"call_{step}", name="get_stock", arguments=f'{{"sku":"A{step}"}}')
        result = Result(call_id=call.id, content=[Text(text='{"units":4}')])
        messages.append(Message(role="assistant", parts=[call]))
        if step % 50:
            messages.append(Message(role="tool", parts=[result]))
        else:
            messages.append(Message(role="user", parts=[Text(text="Go on.")]))
    tool = Tool(name="get_stock", schema={"type": "object", "properties": {}})
    return Request(model="mock", messages=messages[:size], tools=[tool])


def _cpu_ms(work: Callable[[str], object], text: str) -> float:
    start = _cpu_seconds()
    work(text)
    return 1000 * (_cpu_seconds() - start)


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def _fix(text: str) -> None:
    inspection = inspect(text)
    assert isinstance(inspection, Inspection)
    unified_diff(inspection.body, inspection.repair().body)


def _command(text: str) -> None:
    command = [sys.executable, str(ROOT / "manage.py"), "inspect", "-", "--json"]
    subprocess.run(command, input=text.encode(), capture_output=True, check=False)
