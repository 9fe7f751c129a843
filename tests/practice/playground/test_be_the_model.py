"""The learner writes a reply, and each of the mock's own says why it came."""

import json

import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime import events as ev
from courseapp.practice.playground.models import Run
from courseapp.web.learners.models import Achievement
from tests.engine.runtime.driving import answer, of
from tests.practice.playground.browsing import events, move, phase, run_at, start

STUCK = "Could you water my ferns?"


def reply(learner, run, request, tool, text, **more):
    return move(learner, run, "reply", request=request, tool=tool, text=text, **more)


def why(learner, url, **query):
    return learner.get(url, query).context["panes"].detail.why


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_call_replaces_the_mocks_dead_end_and_the_run_goes_on(learner, dialect):
    learner.cookies["dialect"] = dialect
    run = start(learner, STUCK, stream="on")
    assert "write its reply yourself" in learner.get(run.get_absolute_url()).text
    assert run_at(reply(learner, run, 1, "get_stock", '{"sku": "C9"}')) == run
    assert [event.by_learner for event in of(ev.Replied, events(run))] == [True, False]
    assert "27" in answer(events(run))


def test_the_learner_can_write_every_reply_of_a_turn(learner):
    run = start(learner, STUCK, stepping="")
    reply(learner, run, 1, "get_stock", '[{"sku": "A7"}, {"sku": "B2"}]', stepping="")
    assert (phase(run), len(of(ev.Executed, events(run)))) == ("send", 2)
    reply(learner, run, 2, "", "<b>Kettles</b> only.")
    assert (phase(run), answer(events(run))) == ("idle", "<b>Kettles</b> only.")
    assert "<b>Kettles" not in learner.get(run.get_absolute_url()).text


def test_a_learners_call_meets_the_gates_and_the_review(learner):
    refused, reviewed = start(learner, STUCK), start(learner, "Hello")
    reply(learner, refused, 1, "get_order", '{"order_id": "2001"}')
    reply(learner, reviewed, 1, "refund_order", '{"order_id": "1043"}')
    assert "not allowed" in of(ev.ResultAdded, events(refused))[0].text
    assert phase(reviewed) == "review"


def test_replying_to_an_earlier_request_forks_and_loses_nothing(learner):
    run = start(learner, "Is A7 in stock?")
    before = events(run)
    fork = run_at(reply(learner, run, 1, "", "Ask me tomorrow."))
    assert (events(run), answer(events(fork))) == (before, "Ask me tomorrow.")


@pytest.mark.parametrize(
    ("request_number", "tool", "text", "problem"),
    [
        (1, "get_stock", '{"sku":\n}', "line 2, column 1"),
        (1, "get_stock", '"A7"', "one JSON object"),
        (1, "get_stock", "[]", "one JSON object"),
        (1, "get_stock", json.dumps([{}] * 17), "16 calls"),
        (1, "", " ", "Write what"),
        (1, "drop_tables", "{}", "does not allow"),
        (9, "", "Hello.", "no such request"),
    ],
)
def test_a_bad_reply_changes_nothing(learner, request_number, tool, text, problem):
    run = start(learner, STUCK)
    before = events(run)
    response = reply(learner, run, request_number, tool, text)
    assert (problem in response.context["error"], events(run)) == (True, before)


def test_refused_arguments_stay_in_their_editor(learner):
    turn = reply(learner, start(learner, STUCK), 1, "get_order", "{oops").context["turn"]
    assert [(option.tool.name, option.text) for option in turn.options if option.is_open] == [
        ("get_order", "{oops")
    ]


@pytest.mark.parametrize(
    ("choice", "offered"), [("none", [None]), ("tool:get_order", ["get_order"])]
)
def test_only_the_replies_that_the_request_allows_are_offered(learner, choice, offered):
    url = start(learner, STUCK, tool_choice=choice, stepping="").get_absolute_url()
    options = learner.get(url, {"reply": 1}).context["turn"].options
    assert [option.tool and option.tool.name for option in options] == offered


def test_the_rules_judge_a_request_before_the_learner_can_reply_to_it(learner):
    form = {"move": "reply", "request": 3, "tool": "", "text": "All is well."}
    response = learner.post("/playground/scenarios/dropped-result/", form)
    assert "No model would see request 3" in response.context["error"]


def test_being_the_model_solves_no_challenge(learner):
    form = {"move": "reply", "request": 1, "tool": "", "text": "It costs 4.95."}
    run = run_at(learner.post("/playground/scenarios/fix-the-description/", form))
    assert "The model writes every reply itself" in learner.get(run.get_absolute_url()).text
    assert not Achievement.objects.exists()


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    ("name", "note"),
    [("round-trip", ""), ("bad-arguments", "Breaks the schema"), ("fix-the-cut-off", "cut it off")],
)
def test_why_says_when_the_reply_is_not_what_the_mock_meant(learner, dialect, name, note):
    found = why(learner, f"/playground/scenarios/{name}/", at=3, dialect=dialect)
    assert found.explanation.calls[0].tool == "get_stock"
    assert (note in found.note, bool(found.note)) == (True, bool(note))


def test_a_stored_reply_that_the_mock_would_not_give_now_gets_no_invented_reasons(learner):
    url = start(learner, "Is A7 in stock?").get_absolute_url()
    stored = Run.objects.get().events.get(position=3)
    stored.data = stored.data.replace('A7\\"', 'C9\\"')
    stored.save()
    explanation = why(learner, url, at=3).explanation
    assert ("cannot account" in explanation.summary, explanation.calls) == (True, ())


def test_why_shows_the_words_that_chose_the_tool_and_the_source_of_each_argument(learner):
    url = start(learner, "Please refund £5 on order 1043.").get_absolute_url()
    [call] = why(learner, url, step=3).explanation.calls
    assert "refund" in call.words
    assert {argument.name: argument.value for argument in call.arguments} == {
        "order_id": "1043",
        "amount": 5,
    }
    assert "<mark>refund</mark>" in learner.get(url, {"step": 3}).text
