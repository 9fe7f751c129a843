"""Accounts and imports against the real lessons."""

import json

from courseapp.learn.course.lessons import load_lessons
from courseapp.learn.quizzes.catalogue import catalogue
from tests.learn.quizzes.course import pass_lessons, sit_exam
from tests.learn.quizzes.test_activities import CHAT, ORPHAN, predict, send
from tests.school.accounts.people import sign_up, who
from tests.school.accounts.test_transfer import export, upload


def test_a_lesson_takes_eight_queries_when_signed_in(learner, django_assert_max_num_queries):
    pass_lessons(learner)
    sign_up(learner)

    with django_assert_max_num_queries(8):
        assert learner.get(load_lessons()[0].url).status_code == 200


def test_a_whole_course_imports_and_earns_no_certificate(learner, stranger):
    pass_lessons(learner)
    sit_exam(learner)
    upload(stranger, export(learner))

    for browser in (learner, stranger):
        browser.post("/progress/certificate/", {"name": "Ada"})

    assert export(stranger) == export(learner)
    assert who(learner).certificates.count() == 1
    assert who(stranger).certificates.count() == 0


def test_imported_answers_that_fit_no_question_break_no_page(learner, stranger):
    pass_lessons(learner)
    sit_exam(learner)
    file = json.loads(export(learner))
    pool = [question.id for question in catalogue().pool]
    [exam] = file["exams"]
    exam["questions"] = [*pool, "withdrawn"]
    exam["attempts"] = [exam["attempts"][0] | {"question": id} for id in exam["questions"]]
    for attempt in (*file["attempts"], *exam["attempts"]):
        attempt |= {"answer": ["{", "=", "\x00"], "correct": False, "mistakes": ["<b>"]}

    assert upload(stranger, json.dumps(file)).status_code == 302

    sitting = f"/exam/{who(stranger).sittings.get().token}/"
    for url in ("/", "/progress/", "/review/", sitting, *(lesson.url for lesson in load_lessons())):
        assert stranger.get(url).status_code == 200


def test_predictions_and_experiments_import_again(learner, stranger):
    predict(learner, "doubled")
    send(learner, "drop-the-call", {"path": CHAT, "body": json.dumps(ORPHAN)})

    upload(stranger, export(learner))

    assert who(stranger).attempts.count() == 2
    assert export(stranger) == export(learner)
