import pytest

from courseapp.learn.quizzes.kinds.base import MAX_ANSWER_LENGTH
from courseapp.learn.quizzes.models import Attempt, Draft, Sitting
from courseapp.web.learners.models import Learner
from tests.learn.quizzes.course import (
    PAIR,
    TRIO,
    exam_answers,
    question,
    save_draft,
    start_exam,
    submit,
)

pytestmark = pytest.mark.usefixtures("sample_course")


def page(client):
    return client.get("/lessons/basics/").text


def test_a_draft_survives_a_reload_and_is_not_graded(learner):
    assert save_draft(learner, PAIR, {"memory": "provider", "bill": "42,5"}).status_code == 200
    html = page(learner)
    assert f'value="{question("memory").handle("provider")}" checked' in html
    assert 'value="42,5"' in html
    assert "did not count" not in html
    assert not Attempt.objects.exists()


def test_a_drafted_order_is_shown_in_that_order(learner):
    save_draft(learner, TRIO, {"gates": ("authorize=1", "parse=2", "validate=3")})
    html = page(learner)
    assert html.index(">Authorize<") < html.index(">Parse<") < html.index(">Validate<")


def test_an_empty_draft_makes_no_learner(learner):
    save_draft(learner, PAIR, {"bill": " "})
    assert not Learner.objects.exists()


def test_a_page_with_questions_is_never_stored_for_the_back_button(learner):
    for url in ("/lessons/basics/", f"/exam/{start_exam(learner).token}/"):
        assert "no-store" in learner.get(url)["Cache-Control"]


def test_a_save_that_arrives_late_is_ignored(learner):
    save_draft(learner, PAIR, {"bill": "newer"}, page="one", revision=2)
    save_draft(learner, PAIR, {"bill": "older"}, page="one", revision=1)
    assert 'value="newer"' in page(learner)


def test_a_page_may_go_on_although_it_never_heard_that_its_last_save_arrived(learner):
    save_draft(learner, PAIR, {"bill": "4"}, page="one", revision=1)
    save_draft(learner, PAIR, {"bill": "42"}, page="one", revision=2)
    assert 'value="42"' in page(learner)


@pytest.mark.parametrize("sent", ["111", "many"], ids=["graded", "unreadable"])
def test_a_submission_beats_an_autosave_that_was_on_its_way(learner, sent):
    submit(learner, PAIR, {"bill": sent}, page="one", revision=5)
    save_draft(learner, PAIR, {"bill": "11"}, page="one", revision=4)
    assert f'value="{sent}"' in page(learner)


def test_a_submission_supersedes_the_draft_before_it(learner):
    save_draft(learner, PAIR, {"bill": "11"})
    submit(learner, PAIR, {"bill": "111"})
    assert 'value="111"' in page(learner)


def test_feedback_is_folded_away_once_the_answer_is_edited(learner):
    submit(learner, PAIR, {"bill": "8000"})
    assert '<details class="outcome" open>' in page(learner)
    save_draft(learner, PAIR, {"bill": "425"}, seen={"bill": "8000"})
    html = page(learner)
    assert 'value="425"' in html
    assert '<details class="outcome">' in html


def test_a_stale_page_replaces_a_newer_answer_only_when_told_to(learner):
    save_draft(learner, PAIR, {"bill": "newer"}, page="one", revision=1)
    stale = {"page": "two", "revision": 9}
    assert save_draft(learner, PAIR, {"bill": "other"}, **stale).status_code == 409
    assert 'value="newer"' in page(learner)
    save_draft(learner, PAIR, {"bill": "other"}, **stale, overwrite=1)
    assert 'value="other"' in page(learner)


@pytest.mark.parametrize("button", [{}, {"later": 1}], ids=["check", "save for later"])
@pytest.mark.parametrize("shown", [(), "old"])
def test_sending_a_stale_form_leaves_newer_answers_alone(learner, button, shown):
    save_draft(learner, PAIR, {"bill": "42500"})
    submit(learner, PAIR, {"memory": "provider", "bill": shown}, seen={"bill": shown}, **button)
    html = page(learner)
    assert 'value="42500"' in html
    assert f'value="{question("memory").handle("provider")}" checked' in html
    assert not Attempt.objects.filter(question="bill").exists()


@pytest.mark.parametrize("headers", [{"HX-Request": "true"}, {}], ids=["script", "no script"])
def test_a_stale_page_cannot_hand_in_the_exam_and_is_brought_up_to_date(learner, headers):
    sitting = start_exam(learner)
    key, answers = f"exam.{sitting.token}", exam_answers(sitting)
    save_draft(learner, key, answers)
    reply = submit(learner, key, {}, headers=headers, **{"with-gaps": 1})
    assert "12 answers had been changed in another tab" in reply.text
    assert not Sitting.objects.get().finished_at
    submit(learner, key, answers, seen=answers)
    assert Sitting.objects.get().right == 12


@pytest.mark.parametrize("revision", ["9" * 19, "9" * 5000, "-1", "²", "\0"], ids=range(5))
def test_a_wild_revision_cannot_shut_out_later_drafts(learner, revision):
    save_draft(learner, PAIR, {"bill": "1"}, page="\0", revision=revision)
    save_draft(learner, PAIR, {"bill": "2"}, page="\0", revision=1)
    assert Draft.objects.get().given == ("2",)


def test_without_javascript_a_button_saves_the_draft(learner):
    reply = submit(learner, PAIR, {"bill": "42"}, headers={}, later=1)
    assert reply.url == "/lessons/basics/#checkpoint-pair"
    assert 'value="42"' in page(learner)
    assert not Attempt.objects.exists()


def test_a_draft_may_be_as_long_as_an_answer_and_no_longer(learner):
    longest = "1" * MAX_ANSWER_LENGTH
    assert save_draft(learner, PAIR, {"bill": longest}).status_code == 200
    refused = save_draft(learner, PAIR, {"bill": longest + "1"}, overwrite=1)
    assert (refused.status_code, Draft.objects.get().given) == (413, (longest,))
    assert "over 10,000 characters" in refused.text


@pytest.mark.parametrize("headers", [{"HX-Request": "true"}, {}], ids=["script", "no script"])
def test_an_answer_that_is_too_long_comes_back_whole_and_is_not_stored(learner, headers):
    padded = "42500" + " " * MAX_ANSWER_LENGTH
    reply = submit(learner, PAIR, {"memory": "transcript", "bill": padded}, headers=headers).text
    assert f'value="{padded}"' in reply
    assert "over 10,000 characters" in reply
    assert not Draft.objects.filter(question="bill").exists()
    assert [attempt.question for attempt in Attempt.objects.all()] == ["memory"]


def test_a_huge_answer_from_before_the_limit_is_kept_whole_and_shown_in_part(learner):
    save_draft(learner, PAIR, {"bill": "1"})
    huge = f'["{"7" * 2_000_000}"]'
    Draft.objects.update(answer=huge)
    html = page(learner)
    assert len(html) < 200_000
    assert "only its start is here" in html
    assert Draft.objects.get().answer == huge
