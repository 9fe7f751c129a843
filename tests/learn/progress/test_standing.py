import pytest

from courseapp.learn.progress.models import Reading
from courseapp.learn.progress.standing import Standing
from courseapp.learn.quizzes.record import Record
from courseapp.web.learners.models import Learner
from tests.learn.quizzes.course import (
    PAIR,
    TRIO,
    pass_lessons,
    question,
    sit_exam,
    start_exam,
    submit,
)

pytestmark = pytest.mark.usefixtures("sample_course")


def read(client, place, lesson="basics", **extra):
    return client.post(f"/progress/lessons/{lesson}/reading/", {"place": place, **extra})


def standing():
    return Standing(Record(Learner.objects.get()))


def solve(client, sheet, *ids):
    submit(client, sheet, {id: question(id).solution() for id in ids})


@pytest.mark.parametrize("url", ["/", "/progress/", "/progress/certificate/", "/review/"])
def test_a_newcomer_costs_no_query_and_no_row(learner, url, django_assert_num_queries):
    with django_assert_num_queries(0):
        assert learner.get(url).status_code == 200


def test_the_home_page_shows_the_course_map_and_a_real_round_trip(learner):
    page = learner.get("/").text
    assert "Start the course" in page
    assert 'href="/lessons/payloads/"' in page
    assert "Step 8 of 8" in page


def test_going_back_moves_the_place_but_not_the_progress(learner):
    read(learner, "cost")
    read(learner, "state")
    assert standing().lessons[0].percent_read == 50
    assert 'href="/lessons/basics/#state"' in learner.get("/").text


def test_a_finished_lesson_stays_finished(learner):
    read(learner, "recap", finished="1")
    read(learner, "state")
    assert "100% read" in learner.get("/progress/").text


@pytest.mark.parametrize("place", ["", "nowhere", "\0"])
def test_a_place_that_the_lesson_lacks_is_refused(learner, place):
    assert read(learner, place).status_code == 400
    assert not Learner.objects.exists()


def test_a_place_that_has_been_removed_leads_to_the_top_of_the_lesson(learner):
    read(learner, "cost")
    Reading.objects.update(place="gone", furthest="gone")
    assert standing().next_step.url == "/lessons/basics/"


def test_four_of_five_passes_a_lesson(learner):
    solve(learner, PAIR, "memory", "bill")
    solve(learner, TRIO, "jobs")
    assert standing().lessons_passed == 0
    solve(learner, TRIO, "gates")
    assert standing().lessons_passed == 1
    assert "Lesson passed." in learner.get("/progress/lessons/basics/").text


def test_the_next_step_leads_through_the_whole_course(learner):
    solve(learner, PAIR, "memory", "bill")
    assert standing().next_step.url == "/lessons/basics/#checkpoint-pair"
    read(learner, "recap", finished="1")
    assert standing().next_step.url == "/lessons/basics/#checkpoint-trio"
    solve(learner, TRIO, "jobs", "gates", "price")
    assert standing().next_step.url == "/lessons/payloads/"
    pass_lessons(learner)
    assert standing().next_step.url == "/exam/"
    sitting = start_exam(learner)
    assert standing().next_step.url == f"/exam/{sitting.token}/"
    sit_exam(learner)
    assert standing().next_step.url == "/progress/certificate/"


def test_rereading_a_finished_lesson_does_not_lose_the_place_in_the_next(learner):
    solve(learner, PAIR, "memory", "bill")
    solve(learner, TRIO, "jobs", "gates", "price")
    read(learner, "ids", lesson="payloads")
    read(learner, "recap", finished="1")
    assert standing().next_step.url == "/lessons/payloads/#ids"


@pytest.mark.parametrize(("url", "queries"), [("/", 6), ("/progress/", 6)])
def test_the_number_of_queries_is_fixed(learner, url, queries, django_assert_num_queries):
    pass_lessons(learner)
    sit_exam(learner, right=5)
    read(learner, "cost")
    with django_assert_num_queries(queries):
        learner.get(url)
