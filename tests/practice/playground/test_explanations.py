from tests.engine.runtime.driving import answer
from tests.practice.playground.browsing import events, move, phase, start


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
