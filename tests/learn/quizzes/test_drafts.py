import pytest

from courseapp.learn.quizzes.models import Attempt, Draft
from courseapp.web.learners.models import Learner
from tests.learn.quizzes.course import PAIR, TRIO, form, question, save_draft, submit

pytestmark = pytest.mark.usefixtures("sample_course")


def page(client):
    return client.get("/lessons/basics/").text


def test_a_draft_survives_a_reload_and_is_not_graded(learner):
    assert save_draft(learner, PAIR, {"memory": "provider", "bill": "42,5"}).status_code == 204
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
    save_draft(learner, PAIR, {})
    assert not Learner.objects.exists()


def test_a_save_that_arrives_late_is_ignored(learner):
    save_draft(learner, PAIR, {"bill": "newer"}, revision=2)
    save_draft(learner, PAIR, {"bill": "older"}, revision=1)
    assert 'value="newer"' in page(learner)


def test_a_submission_beats_an_autosave_that_was_on_its_way(learner):
    submit(learner, PAIR, {"bill": "111"}, revision=5)
    assert save_draft(learner, PAIR, {"bill": "11"}, revision=9).status_code == 409
    assert 'value="111"' in page(learner)


def test_a_submission_supersedes_the_draft_before_it(learner):
    save_draft(learner, PAIR, {"bill": "11"})
    submit(learner, PAIR, {"bill": "111"})
    assert 'value="111"' in page(learner)


def test_an_unreadable_submission_beats_a_late_autosave_too(learner):
    submit(learner, PAIR, {"bill": "many"}, revision=5)
    save_draft(learner, PAIR, {"bill": "man"}, revision=4)
    assert 'value="many"' in page(learner)


def test_a_retry_can_be_drafted(learner):
    submit(learner, PAIR, {"bill": "8000"})
    save_draft(learner, PAIR, {"bill": "425"}, turn=1, revision=10**15)
    html = page(learner)
    assert 'value="425"' in html
    assert "last request alone" in html


@pytest.mark.parametrize("revision", ["9" * 19, "9" * 5000, "-1", "²", "\0"], ids=range(5))
def test_a_wild_clock_cannot_shut_out_later_drafts(learner, revision):
    save_draft(learner, PAIR, {"bill": "1"}, revision=revision)
    draft = Draft.objects.get()
    assert draft.revision <= draft.saved_at.timestamp() * 1000 + 60_000


def test_without_javascript_a_button_saves_the_draft(learner):
    posted = form({"bill": "42"}) | {"turn": 0, "return": 1}
    assert learner.post(f"/answers/{PAIR}/draft/", posted).url == "/lessons/basics/#checkpoint-pair"
    assert 'value="42"' in page(learner)
