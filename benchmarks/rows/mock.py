"""the mock API answering with one tool call"""

import json
from functools import partial

from benchmarks import other_mocks
from benchmarks.client import FailedError, rate, send
from benchmarks.population import populated
from benchmarks.servers import course, warm_up
from benchmarks.trial import TURN_SECONDS, Trial, at_least, show
from benchmarks.visitors import TOOL, model_call

_PATH = "/v1/chat/completions"
_DIFFERENT_PROMPTS = 10_000


def run(trial: Trial) -> None:
    with (
        course(populated(trial, 1)) as ours,
        other_mocks.llmock(trial.baselines) as llmock,
        other_mocks.aimock(trial.baselines) as aimock,
    ):
        warm_up(ours)
        mocks = {
            "ours": (ours.port, f"/mock{_PATH}"),
            "llmock": (llmock.port, _PATH),
            "aimock": (aimock.port, _PATH),
        }
        for port, path in mocks.values():
            _expect_one_call(port, path)
        contenders = {name: partial(_rate, *place) for name, place in mocks.items()}
        rates = trial.in_turns(contenders, "requests/s")
    at_least("ours / llmock", rates["ours"] / rates["llmock"], 1.2)
    show("ours / aimock", rates["ours"] / rates["aimock"])


def _rate(port: int, path: str) -> float:
    calls = (model_call(path, number) for number in range(_DIFFERENT_PROMPTS))
    return rate(port, calls, TURN_SECONDS)


def _expect_one_call(port: int, path: str) -> None:
    message = json.loads(send(port, model_call(path)).text)["choices"][0]["message"]
    if [call["function"]["name"] for call in message.get("tool_calls", [])] != [TOOL["name"]]:
        raise FailedError(f"Expected one tool call, and got {message}")
