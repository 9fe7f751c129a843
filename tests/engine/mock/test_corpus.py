"""Everyday conversations, model-labelled, with the shop and with other people's tools."""

from pathlib import Path

import pytest

from tests.engine.mock.judging import conversations, play

FILES = sorted(Path(__file__).with_name("corpus").glob("*.txt"))


@pytest.mark.parametrize("path", FILES, ids=[path.stem for path in FILES])
def test_each_turn_gets_the_calls_that_were_meant_and_no_others(path):
    verdicts = [turn for conversation in conversations(path) for turn in play(*conversation)]
    assert len(verdicts) > 50
    assert [account for verdict, account in verdicts if verdict != "right"] == []
