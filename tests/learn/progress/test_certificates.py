import pytest

from courseapp.learn.progress.models import Certificate
from courseapp.learn.quizzes.models import Attempt, Sitting
from courseapp.web.learners.models import Learner
from tests.learn.quizzes.course import edit, pass_lessons, sit_exam

pytestmark = pytest.mark.usefixtures("sample_course")
URL = "/progress/certificate/"


@pytest.fixture
def graduate(learner, sample_course):
    pass_lessons(learner)
    sit_exam(learner, right=11)
    return learner


def claim(client, name="Zoë Ōtsuka"):
    return client.post(URL, {"name": name})


def test_anyone_with_the_link_can_verify_a_certificate(graduate, stranger):
    claim(graduate)
    certificate = Certificate.objects.get()
    assert len(certificate.token) == 32
    assert certificate.get_absolute_url() in graduate.get(URL).text
    page = stranger.get(certificate.get_absolute_url()).text
    assert "Zoë Ōtsuka" in page
    assert "11 of 12" in page
    assert "Zoë" not in stranger.get(URL).text
    assert stranger.get(f"/certificates/{'0' * 32}/").status_code == 404


def test_it_takes_both_the_lessons_and_the_exam(learner, stranger):
    pass_lessons(learner)
    sit_exam(learner, right=9)
    sit_exam(stranger)
    assert [claim(learner).status_code, claim(stranger).status_code] == [403, 403]
    assert not Certificate.objects.exists()


@pytest.mark.parametrize("model", [Attempt, Sitting])
def test_imported_results_earn_none(graduate, model):
    model.objects.update(imported=True)
    reply = claim(graduate)
    assert reply.status_code == 403
    assert "Imported results do not count" in reply.text


def test_a_failed_retake_takes_nothing_away(graduate):
    sit_exam(graduate, right=0)
    assert claim(graduate).status_code == 302


def test_claiming_again_corrects_the_name_and_keeps_the_link(graduate):
    claim(graduate)
    token = Certificate.objects.get().token
    claim(graduate, "  Zoë   Otsuka ")
    assert list(Certificate.objects.values_list("token", "name")) == [(token, "Zoë Otsuka")]


def test_it_outlives_a_change_to_the_course(graduate, sample_course):
    claim(graduate)
    edit(sample_course / "02-payloads/quiz.yaml", "id: swapped", "id: new-question")
    assert "Zoë Ōtsuka" in graduate.get(URL).text


@pytest.mark.parametrize("name", [" ", "a\0", "x" * 101, "\u200b", "Ann\u202eynneL", "a\x1b"])
def test_a_bad_name_is_refused_with_a_reason(graduate, name):
    reply = claim(graduate, name)
    assert reply.status_code == 400
    assert "errorlist" in reply.text
    assert not Certificate.objects.exists()


def test_markup_in_a_name_stays_text(graduate):
    claim(graduate, "<b>Ann</b>")
    assert "&lt;b&gt;Ann" in graduate.get(Certificate.objects.get().get_absolute_url()).text


def test_deleting_the_learner_withdraws_it(graduate, stranger):
    claim(graduate)
    link = Certificate.objects.get().get_absolute_url()
    Learner.objects.all().delete()
    assert stranger.get(link).status_code == 404


def test_a_better_mark_reaches_the_certificate_and_outlives_a_reset(graduate, stranger):
    claim(graduate)
    link = Certificate.objects.get().get_absolute_url()
    sit_exam(graduate, right=10)
    assert "11 of 12" in stranger.get(link).text
    sit_exam(graduate, right=12)
    assert "12 of 12" in stranger.get(link).text
    graduate.post("/account/reset/")
    assert "12 of 12" in stranger.get(link).text


def test_an_imported_mark_does_not_reach_the_certificate(graduate):
    claim(graduate)
    Sitting.objects.filter(pk=sit_exam(graduate, right=12).pk).update(imported=True)
    assert "12 of 12" not in graduate.get(URL).text
