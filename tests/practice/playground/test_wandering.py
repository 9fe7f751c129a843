"""A learner who presses anything, in any order, in any dialect."""

import random
from typing import get_args

import pytest

from courseapp.engine.mock.serving.behaviours import MODELS
from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime import events as ev
from courseapp.practice.playground.models import Run
from courseapp.practice.playground.moves import MOVES
from tests.practice.playground.browsing import fields, start

PROMPTS = ["Are A7 and B2 in stock?", "Refund orders 1042 and 1043.", "Cancel order 1044.", "Hi"]


@pytest.mark.parametrize("seed", range(3))
def test_no_sequence_of_moves_breaks_a_page(learner, seed):
    pick = random.Random(seed).choice
    url = start(learner, pick(PROMPTS), stepping="").get_absolute_url()
    accepted = 0
    for _ in range(40):
        name = pick([*MOVES, "step", "step", "run", "decide", "write", "tamper"])
        query = {"apply": "tab=settings", "again": "tab=settings", "edit": "edit"}.get(name, "")
        dialect = pick(list(DIALECTS))
        form = fields(learner.get(f"{url}?dialect={dialect}&step={pick(range(20))}&{query}"))
        form |= {
            "move": name,
            "version": Run.objects.get(pk=url.split("/")[-2]).version,
            "prompt": pick(PROMPTS),
            "decision": pick(get_args(ev.Decision)),
            "tamper": pick(get_args(ev.Tamper)),
            "request": pick(range(1, 4)),
            "tool": pick(["", "get_stock"]),
            "model": pick(list(MODELS)),
            pick(["stream", "manual", "stepping", "parallel"]): pick(["on", ""]),
        }
        response = learner.post(url, form)
        assert response.status_code in (302, 422), (name, response.context["error"])
        if response.status_code == 302:
            url, accepted = response.url, accepted + 1
    assert accepted >= 10
