"""The inspector's CPU time against the length of a request: python benchmarks/inspector.py"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from courseapp.inspector.diff import unified_diff  # noqa: E402
from courseapp.inspector.inspection import inspect  # noqa: E402
from courseapp.wire.dialects import DIALECTS  # noqa: E402
from courseapp.wire.transcript import Call, Message, Request, Result, Text, Tool  # noqa: E402

SIZES = (1_000, 10_000)
ROUNDS = 3


def conversation(size: int) -> Request:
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


def cpu_ms(work: Callable[[str], object], text: str) -> float:
    times = []
    for _ in range(ROUNDS):
        start = time.process_time()
        work(text)
        times.append(time.process_time() - start)
    return 1000 * statistics.median(times)


def fix(text: str) -> None:
    inspection = inspect(text)
    unified_diff(inspection.body, inspection.repair().body)


def command_ms(text: str) -> float:
    """The whole process, from start to exit."""
    before = os.times()
    command = [sys.executable, str(ROOT / "manage.py"), "inspect", "-", "--json"]
    subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    after = os.times()
    return 1000 * (sum(after[2:4]) - sum(before[2:4]))


def main() -> None:
    print(f"{'CPU ms':<34}", *(f"{size:>8,}" for size in SIZES), "   ratio")
    for dialect in DIALECTS.values():
        bodies = [dialect.encode_request(conversation(size)) for size in SIZES]
        rows = {
            "JSON": [cpu_ms(inspect, json.dumps(body)) for body in bodies],
            "Python repr": [cpu_ms(inspect, repr(body)) for body in bodies],
            "repair and diff": [cpu_ms(fix, json.dumps(body)) for body in bodies],
            "whole command": [command_ms(json.dumps(body)) for body in bodies],
        }
        for work, (small, large) in rows.items():
            print(f"{dialect.id:<18}{work:<16} {small:8.0f} {large:8.0f} {large / small:8.1f}")


if __name__ == "__main__":
    main()
