"""Breaking a run and undoing it: what is announced is true, and no later move is lost."""

import pytest

from courseapp.engine.runtime import events as ev
from tests.engine.runtime.driving import answer, of
from tests.practice.playground.browsing import change_settings, events, move, run_at, start


def heading(learner, run):
    return learner.get(run.get_absolute_url()).context["controls"].verdict.heading


def test_undo_keeps_a_message_that_was_sent_after_the_break(learner):
    run = start(learner, "Is A7 in stock?")
    move(learner, run, "tamper", tamper="drop-result")
    move(learner, run, "say", prompt="Is C9 in stock?")
    before = events(run)
    assert "Undo in a fork" in learner.get(run.get_absolute_url()).text
    fork = run_at(move(learner, run, "undo"))
    move(learner, fork, "run")
    assert (events(run), of(ev.Tampered, events(fork))) == (before, [])
    assert of(ev.UserSaid, events(fork)) == of(ev.UserSaid, before)
    assert "27" in answer(events(fork))


def test_undo_keeps_settings_that_were_applied_after_the_break(learner):
    run = start(learner, "Is A7 in stock?")
    move(learner, run, "tamper", tamper="drop-result")
    change_settings(learner, run.get_absolute_url(), "apply", system="Be brief.")
    fork = run_at(move(learner, run, "undo"))
    assert of(ev.Configured, events(fork))[-1].config.system == "Be brief."
    assert "4 units" in answer(events(fork))


def test_a_break_does_not_delete_an_answer_that_the_learner_wrote(learner):
    run = start(learner, "Is A7 in stock?")
    move(learner, run, "reply", request=2, tool="", text="Plenty.")
    fork = run_at(move(learner, run, "tamper", tamper="drop-result"))
    assert (answer(events(run)), len(of(ev.Tampered, events(fork)))) == ("Plenty.", 1)


@pytest.mark.parametrize(
    ("calls", "ending"),
    [
        ('[{"sku": "A7"}, {"sku": "C9"}]', "the answer is wrong"),
        ('[{"sku": "A7"}, {"sku": "A7"}]', "the answer is the same"),
    ],
)
def test_a_swap_is_called_wrong_only_if_it_changed_the_answer(learner, calls, ending):
    run = start(learner, "Is A7 in stock?", stepping="")
    move(learner, run, "reply", request=1, tool="get_stock", text=calls)
    sound = answer(events(run))
    move(learner, run, "tamper", tamper="swap-ids")
    assert heading(learner, run).endswith(ending)
    assert (answer(events(run)) == sound) == ending.endswith("same")


def test_a_second_swap_puts_the_ids_back(learner):
    run = start(learner, "Are A7 and C9 in stock?")
    for _ in range(2):
        move(learner, run, "tamper", tamper="swap-ids")
    assert heading(learner, run) == "Request 2 was accepted, with your change in it"
