"""The learner writes a reply, and each of the mock's own says why it came."""

import json

import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.challenges import judge
from courseapp.engine.runtime.scenarios import load_scenarios
from courseapp.practice.playground.models import Run
from courseapp.web.learners.models import Achievement
from tests.engine.runtime.driving import answer, of
from tests.practice.playground.browsing import events, move, phase, run_at, start

STUCK = "Could you water my ferns?"
DOUBTFUL = "Refund order 1043 grudgingly"
CHALLENGE = "/playground/scenarios/fix-the-description/"


def reply(learner, run, request, tool, text, **more):
    return move(learner, run, "reply", request=request, tool=tool, text=text, **more)


def why(learner, url, **query):
    return learner.get(url, query).context["panes"].detail.why


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_call_replaces_the_mocks_dead_end_and_the_run_goes_on(learner, dialect):
    learner.cookies["dialect"] = dialect
    run = start(learner, STUCK, stream="on")
    assert "Edit the call" in learner.get(run.get_absolute_url()).text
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
    run = run_at(learner.post(CHALLENGE, form))
    goal, is_met = judge(load_scenarios()["fix-the-description"], events(run))[-1]
    assert (goal.label, is_met) == ("The model writes every reply itself", False)
    assert not Achievement.objects.exists()


def test_a_reply_in_a_challenge_says_that_it_forks_and_leaves_the_attempt_alone(learner):
    attempt = run_at(learner.post(CHALLENGE, {"move": "again"}))
    before, url = events(attempt), attempt.get_absolute_url()
    controls = learner.get(url).text.partition('aria-label="Controls"')[2].partition("</section")[0]
    assert ("Open the settings" in controls, "reply" in controls) == (True, False)
    assert "does not count for the challenge" in learner.get(url, {"reply": 1}).text
    fork = run_at(reply(learner, attempt, 1, "svc_q2", '{"to": "Falmouth"}'))
    assert (events(attempt), fork.scenario) == (before, "")
    assert "4.95" in answer(events(fork))


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_proposed_call_is_made_and_the_mock_answers_from_its_result(learner, dialect):
    learner.cookies["dialect"] = dialect
    run = start(learner, DOUBTFUL, review="never")
    assert "Make this call" in learner.get(run.get_absolute_url()).text
    assert run_at(move(learner, run, "reply", request=1, proposed="")) == run
    [executed] = of(ev.Executed, events(run))
    assert (executed.name, json.loads(executed.given)) == ("refund_order", {"order_id": "1043"})
    assert ("18" in answer(events(run)), "?" in answer(events(run))) == (True, False)
    assert "Edit the call" not in learner.get(run.get_absolute_url()).text


def test_editing_a_proposal_opens_on_its_arguments_and_the_edit_is_answered(learner):
    run = start(learner, DOUBTFUL, review="never")
    options = learner.get(run.get_absolute_url(), {"reply": 1}).context["turn"].options
    [opened] = [option for option in options if option.is_open]
    assert (opened.tool.name, json.loads(opened.text)) == ("refund_order", {"order_id": "1043"})
    reply(learner, run, 1, "refund_order", '{"order_id": "1043", "amount": 7}')
    assert [executed.change.refunded for executed in of(ev.Executed, events(run))] == [7]
    assert ("7" in answer(events(run)), "?" in answer(events(run))) == (True, False)


def test_a_proposal_that_lacks_a_value_can_only_be_edited(learner):
    run = start(learner, "Cancel my order.")
    page = learner.get(run.get_absolute_url()).text
    assert ("Make this call" in page, "Edit the call" in page) == (False, True)
    assert move(learner, run, "reply", request=1, proposed="").status_code == 422
    options = learner.get(run.get_absolute_url(), {"reply": 1}).context["turn"].options
    assert [json.loads(option.text) for option in options if option.is_open] == [{"order_id": ""}]


def test_no_call_is_proposed_that_the_request_forbids(learner):
    run = start(learner, DOUBTFUL, tool_choice="none")
    assert "Make this call" not in learner.get(run.get_absolute_url()).text
    assert move(learner, run, "reply", request=1, proposed="").status_code == 422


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
    assert {argument.name: argument.value for argument in call.arguments} == {
        "order_id": "1043",
        "amount": 5,
    }
    assert "<mark>refund</mark>" in learner.get(url, {"step": 3}).text
    marked = why(learner, url, step=3).marked_prompt
    assert "".join(text for text, _, _ in marked) == "Please refund £5 on order 1043."
    assert {("refund", "tool", "refund_order"), ("1043", "argument", "order_id")} <= set(marked)


def test_why_marks_the_words_that_were_left_over_as_text(learner):
    url = start(learner, "Refund order 1043 <b>grudgingly</b>").get_absolute_url()
    marked = why(learner, url).marked_prompt
    assert any("grudgingly" in text and kind == "unread" for text, kind, _ in marked)
    assert "<b>grudgingly" not in learner.get(url).text
