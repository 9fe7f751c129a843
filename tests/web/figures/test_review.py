import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.learn.course.markup import plain_text
from tests.learn.quizzes.course import HTMX

URL = "/figures/review/refund-review/"


def decide(browser, decision, detail="", headers=HTMX, **query):
    return browser.get(URL, {"decision": decision, "detail": detail, **query}, headers=headers)


@pytest.mark.parametrize(
    ("decision", "detail", "shown"),
    [
        ("accept", "", "18"),
        ("edit", '{"order_id": "1043", "amount": 7}', "a reviewer edited this call"),
        ("edit", '{"order_id": "2001", "amount": 7}', "The authorize gate refused your edit"),
        ("edit", '{"order_id": "1043", "amount": "lots"}', "The validate gate refused your edit"),
        ("edit", "{", "still waiting"),
        ("response", "Done by <b>hand</b>.", "Done by <b>hand</b>."),
        ("response", " ", "still waiting"),
        ("reject", "Too late\0", "the reviewer rejected it. Reason: Too late"),
        ("shrug", "", "Decide, and see"),
    ],
)
def test_a_decision_gets_its_result_or_says_why_not(learner, decision, detail, shown):
    outcome = decide(learner, decision, detail).text
    assert shown in plain_text(outcome)
    assert "<b>hand" not in outcome


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_result_is_in_the_readers_dialect(learner, dialect):
    field = {"openai-chat": "tool_call_id", "openai-responses": "call_id", "bedrock": "toolUseId"}
    field |= {"anthropic": "tool_use_id", "gemini": "functionResponse"}
    assert field[dialect] in decide(learner, "accept", reader=dialect).text


def test_without_javascript_a_page_keeps_what_was_typed(learner):
    page = decide(learner, "reject", "Not ours", headers={}).text
    assert 'value="Not ours"' in page
    assert "Back to the lesson" in page


@pytest.mark.parametrize("scenario", ["round-trip", "nothing"])
def test_only_a_scenario_with_a_review_has_the_page(learner, scenario):
    assert learner.get(f"/figures/review/{scenario}/").status_code == 404
