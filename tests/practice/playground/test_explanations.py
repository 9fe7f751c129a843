import json

import pytest

from courseapp.engine.providers import DIALECTS
from tests.engine.runtime.driving import answer
from tests.practice.playground.browsing import (
    change_settings,
    editor,
    events,
    move,
    phase,
    run_at,
    start,
)


def test_a_rule_that_two_calls_break_is_explained_once(learner):
    run = start(learner, "Are A7 and C9 in stock?")
    move(learner, run, "tamper", tamper="interrupt")
    verdict = learner.get(run.get_absolute_url()).context["controls"].verdict
    assert [reason.title for reason in verdict.reasons] == ["A call has no result"]


def test_a_wrong_optional_argument_gets_one_complaint(learner):
    run = start(learner, "Refund order 1042.")
    edited = '{"order_id": "1042", "amount": "lots"}'
    error = move(learner, run, "decide", review=0, decision="edit", text=edited).context["error"]
    assert "amount: Input should be a valid number. Correct" in error


def test_a_request_edited_down_to_no_messages_is_not_sent(learner):
    run = start(learner, "Is A7 in stock?", stepping="")
    response = move(learner, run, "edit", text='{"model": "mock", "messages": []}')
    assert response.context["error"] == "There must be at least one message."
    assert phase(run) == "send"


def test_a_reviewers_short_response_is_passed_on_as_it_stands(learner):
    run = start(learner, "Cancel order 1044.")
    move(learner, run, "decide", review=0, decision="response", text="Ask a manager")
    assert "The reviewer answered instead" in learner.get(run.get_absolute_url()).text
    assert answer(events(run)) == "For order 1044: Ask a manager."


def test_code_in_an_explanation_is_set_as_code(learner):
    page = learner.get("/playground/scenarios/fix-the-schema/").text
    assert "<code>additionalProperties: false</code>" in page


def test_a_stopped_run_shows_the_request_that_was_not_sent(learner):
    detail = learner.get("/playground/scenarios/endless-loop/").context["panes"].detail
    assert (detail.step.label, "The next request" in detail.payload) == ("Budget spent", True)


def test_settings_can_only_start_a_new_run_during_a_review(learner):
    page = learner.get("/playground/scenarios/refund-review/?tab=settings").text
    assert ('value="again"' in page, 'value="apply"' in page) == (True, False)


@pytest.mark.parametrize(
    ("dialect", "field"),
    [("openai-chat", "model"), ("anthropic", "model"), ("anthropic", "max_tokens")],
)
def test_a_hand_edit_is_refused_in_the_mock_apis_own_words(learner, dialect, field):
    learner.cookies["dialect"] = dialect
    run = start(learner, "Is A7 in stock?")
    body = editor(learner, run.get_absolute_url())
    del body[field]
    move(learner, run, "edit", text=json.dumps(body))
    verdict = learner.get(run.get_absolute_url()).context["controls"].verdict
    direct = learner.post(f"/mock{DIALECTS[dialect].url_path('mock')}", body, "application/json")
    assert (phase(run), verdict.said) == ("refused", direct.json()["error"]["message"])
    assert field not in editor(learner, run.get_absolute_url())


@pytest.mark.parametrize(
    ("settings", "unable"),
    [
        ({"tool_choice": "none"}, ["bedrock"]),
        ({"parallel": None}, ["gemini", "bedrock"]),
        ({"tool0-strict": "on"}, ["gemini"]),
    ],
)
def test_a_setting_that_a_dialect_cannot_send_is_pointed_out(learner, settings, unable):
    url = start(learner, "Is A7 in stock?", **settings).get_absolute_url()
    pages = {dialect: learner.get(url, {"dialect": dialect}).text for dialect in DIALECTS}
    assert [dialect for dialect, page in pages.items() if "has no effect" in page] == unable


def test_a_reviewers_edit_is_pointed_out_and_the_answer_follows_it(learner):
    run = start(learner, "Refund 18 on order 1042.")
    edited = '{"order_id": "1043", "amount": 18}'
    move(learner, run, "decide", review=0, decision="edit", text=edited)
    verdict = learner.get(run.get_absolute_url()).context["controls"].verdict
    assert verdict.said == 'refund_order: order_id "1042" → "1043"'
    assert "report_edits" in verdict.reasons[0].fix
    said = answer(events(run))
    assert ("1043" in said, "For order 1042" in said, "Note:" in said) == (True, False, False)


def test_accepting_a_half_made_edit_pays_nothing_and_keeps_it(learner):
    run = start(learner, "Refund 18 on order 1043.")
    response = move(learner, run, "decide", review=0, decision="accept", text='{"amount": 5')
    assert phase(run) == "review"
    assert ">\n{&quot;amount&quot;: 5</textarea>" in response.text


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("overloaded", "The provider is overloaded"),
        ("context-overflow", "The context is full"),
        ("dropped-stream", "The stream stopped short"),
        ("stream-error", "An error in mid-stream"),
        ("refusal", "The model declined"),
    ],
)
@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_failure_is_explained_and_its_step_can_be_read(learner, name, title, dialect):
    page = learner.get(f"/playground/scenarios/{name}/", {"dialect": dialect, "at": 3})
    verdict = page.context["controls"].verdict
    assert (verdict.reasons[0].title, verdict.invites_retry) == (title, False)
    # Gemini sends a call whole, so its stream stops before the first event.
    has_events = "stream" in name and (name, dialect) != ("dropped-stream", "gemini")
    assert bool(page.context["panes"].detail.fragments) == has_events


def test_settings_that_come_too_late_say_so_and_offer_a_fresh_start(learner):
    url = "/playground/scenarios/fix-the-loop/"
    run = run_at(change_settings(learner, url, "apply", tool_choice="auto"))
    assert "already spent its step budget of 3" in learner.get(run.get_absolute_url()).text
    again = run_at(move(learner, run, "again"))
    assert "Challenge solved" in learner.get(again.get_absolute_url()).text


def test_a_fork_is_named_after_what_it_holds_until_it_is_asked_something_else(learner):
    fork = run_at(learner.post("/playground/scenarios/wrong-id/", {"move": "fork", "at": 2}))
    assert (fork.title, fork.scenario) == ("Fork of Is A7 in stock?", "")
    move(learner, fork, "run")
    assert run_at(move(learner, fork, "say", prompt="Where is 1042?")).title == "Where is 1042?"
    assert run_at(move(learner, fork, "rename", title=" Parcels ")).title == "Parcels"
