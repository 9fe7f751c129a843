import re
from datetime import timedelta
from io import BytesIO

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from courseapp.learn.course.lessons import load_lessons
from courseapp.learn.progress.standing import Standing
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.kinds.choice import Single
from courseapp.learn.quizzes.models import Attempt
from courseapp.learn.quizzes.record import Record
from courseapp.school.classes import reports
from courseapp.school.classes.drop_off import stages_of
from courseapp.school.classes.items import items_of
from courseapp.web.learners.achievements import award
from tests.learn.quizzes.course import pass_lessons, sit_exam
from tests.school.accounts.people import sign_up, who
from tests.school.classes.cohort import attempt, enrol, fill, join, make_class, members_of

REPORTS = ["", "roster/", "questions/", "roster.csv", "questions.csv", "marks/", "gradebook.csv"]


@pytest.fixture
def choices():
    return [question for question in catalogue().questions.values() if isinstance(question, Single)]


def test_a_learner_who_takes_the_course_shows_as_complete(classroom, instructor, learner):
    sign_up(learner, "private-name", "private@example.org")
    pass_lessons(learner)
    sit_exam(learner)
    join(learner, classroom)

    pages = [instructor.get(classroom.get_absolute_url() + report).text for report in REPORTS]

    assert "1 passed" in pages[0]
    assert "Complete" in pages[1]
    assert "12/12" in pages[1]
    assert not any("private" in page for page in pages)


def test_the_roster_agrees_with_each_learners_own_page(classroom):
    fill(classroom, 10)

    for member in members_of(classroom):
        own = Standing(Record(member.membership.learner))
        assert (member.best_exam, member.is_complete) == (own.best_exam, own.earns_certificate)
        for result, lesson in zip(member.lessons, own.lessons, strict=True):
            assert result.percent_read == lesson.percent_read
            for figure in ("total", "answered", "best", "earned", "passed", "passed_here"):
                assert getattr(result, figure) == getattr(lesson.score, figure)


def test_only_this_classs_own_first_tries_count(classroom, instructor, choices):
    question = choices[0]
    wrong = next(option for option in question.options if not option.right)
    ada, bob, eve = (enrol(classroom, name) for name in ("Ada", "Bob", "Eve"))
    outsider = enrol(make_class(instructor, "Other"), "Mal")
    Attempt.objects.bulk_create(
        [
            attempt(ada, question, False, mistakes=wrong.id),
            attempt(ada, question, True),
            attempt(bob, question, False, source="review"),
            attempt(bob, question, True),
            attempt(eve, question, True, imported=True),
            attempt(eve, question, True),
            attempt(outsider, question, False, mistakes=wrong.id),
        ]
    )

    [item] = items_of(members_of(classroom))

    assert (item.right, item.answered) == (2, 3)
    assert [count for _, count in item.mistakes] == [1]
    page = instructor.get(f"/classes/{classroom.token}/questions/").text
    assert item.mistakes[0][0] in page
    assert f'href="{question.passage_url}"' in page


def test_the_weakest_come_first_and_thin_evidence_last(classroom, choices):
    easy, hard, thin = choices[:3]
    learners = [enrol(classroom, f"L{n}") for n in range(5)]
    Attempt.objects.bulk_create(
        [attempt(learner, easy, n > 0) for n, learner in enumerate(learners)]
        + [attempt(learner, hard, n > 2) for n, learner in enumerate(learners)]
        + [attempt(learners[0], thin, False)]
    )

    items = items_of(members_of(classroom))

    assert [(item.question, item.percent) for item in items] == [(hard, 40), (easy, 80), (thin, 0)]


def test_imported_results_are_marked_and_complete_nothing(classroom, instructor, learner, stranger):
    pass_lessons(stranger)
    sit_exam(stranger)
    file = BytesIO(stranger.get("/account/export/").content)
    learner.post("/account/import/", {"file": file})
    join(learner, classroom)

    page = instructor.get(f"/classes/{classroom.token}/roster/").text
    sheet = instructor.get(f"/classes/{classroom.token}/roster.csv").text

    assert page.count(">Imported<") == 6
    assert "Complete" not in page
    assert ',no,"lesson 1, lesson 2, lesson 3, lesson 4, lesson 5, exam"' in sheet
    assert items_of(members_of(classroom)) == []


def test_a_question_that_left_the_course_is_ignored(classroom, instructor, choices):
    gone = attempt(enrol(classroom, "Ada"), choices[0], False)
    gone.question = "no-longer-asked"
    gone.save()

    assert "Nobody in this class" in instructor.get(f"/classes/{classroom.token}/questions/").text


def test_each_learner_stops_at_their_furthest_point(classroom):
    first, second = list(catalogue().checkpoints["round-trip"].values())[:2]
    long_ago = timezone.now() - timedelta(days=8)
    enrol(classroom, "New")
    attempt(enrol(classroom, "Quiet"), first.questions[0], True, created_at=long_ago).save()
    attempt(enrol(classroom, "Skipper"), second.questions[0], False).save()

    stages = stages_of(members_of(classroom))

    def names(members):
        return [member.name for member in members]

    assert [
        (stage.title, stage.reached, stage.skipped, names(stage.stopped), names(stage.working))
        for stage in stages
        if stage.reached
    ] == [
        ("Joined", 3, 0, [], ["New"]),
        ("Began reading", 2, 0, [], []),
        (first.title, 1, 1, ["Quiet"], []),
        (second.title, 1, 0, [], ["Skipper"]),
    ]


def test_a_notes_questions_count_in_no_figure(classroom, instructor):
    lessons = {lesson.slug for lesson in load_lessons()}
    note = next(q for q in catalogue().questions.values() if q.lesson not in lessons)
    ada = enrol(classroom, "Ada")
    attempt(ada, catalogue().lesson_questions("round-trip")[0], True).save()
    attempt(ada, note, False).save()

    assert instructor.get(classroom.get_absolute_url()).context["first_try"] == 100
    assert members_of(classroom)[0].first_try_percent == 100
    assert len(items_of(members_of(classroom))) == 1


@pytest.mark.parametrize("activity", ["drill", "reset", "lab that was imported", "lab attempt"])
def test_last_activity_counts_every_kind_of_work(classroom, learner, activity):
    join(learner, classroom)
    ada, start = who(learner), timezone.now()
    long_ago = start - timedelta(days=30)
    ada.achievements.create(kind="lab", slug="round-trip", imported=True, earned_at=long_ago)
    assert members_of(classroom)[0].last_active is None

    {
        "drill": lambda: learner.post("/drills/short/anthropic/1/", {"named": "sound"}),
        "reset": lambda: learner.post("/account/reset/"),
        "lab that was imported": lambda: award(ada.pk, "lab", "round-trip"),
        "lab attempt": lambda: learner.post("/labs/round-trip/start/"),
    }[activity]()

    assert start <= members_of(classroom)[0].last_active <= timezone.now()


@pytest.mark.parametrize("tab", ["roster", "marks"])
def test_members_are_paged_and_found_by_name_or_id(classroom, instructor, monkeypatch, tab):
    monkeypatch.setattr(reports, "MEMBERS_PER_PAGE", 2)
    for name, student_id in [("Zed", "007"), ("Émile Durand", "A-12"), ("Ada", "")]:
        enrol(classroom, name, student_id=student_id)

    def listed(**query):
        page = instructor.get(f"/classes/{classroom.token}/{tab}/", query)
        return [member.name for member in page.context["members"]]

    assert listed() == listed(page="x") == ["Ada", "Émile Durand"]
    assert listed(page=2) == listed(page=99) == listed(q="007") == ["Zed"]
    assert listed(q=" durand EMILE") == listed(q="a-12", order="activity") == ["Émile Durand"]
    assert listed(q="%\x00") == []


def test_the_roster_can_put_those_behind_first(classroom, instructor, choices):
    attempt(enrol(classroom, "Émile"), choices[0], True).save()
    enrol(classroom, "Zed")
    attempt(enrol(classroom, "ada"), choices[0], False).save()

    def listed(order):
        page = instructor.get(f"/classes/{classroom.token}/roster/", {"order": order})
        return [member.name for member in page.context["members"]]

    assert listed("name") == listed("nonsense") == ["ada", "Émile", "Zed"]
    assert listed("progress") == ["ada", "Zed", "Émile"]
    assert listed("activity") == ["Zed", "Émile", "ada"]


@pytest.mark.parametrize("size", [1, 12])
def test_queries_do_not_grow_with_the_class(
    classroom, instructor, django_assert_max_num_queries, size
):
    fill(classroom, size)

    for report in REPORTS:
        with django_assert_max_num_queries(14):
            assert instructor.get(classroom.get_absolute_url() + report).status_code == 200


def test_no_query_reads_a_whole_table(classroom, instructor):
    fill(classroom, 3)
    with CaptureQueriesContext(connection) as queries:
        instructor.get(classroom.get_absolute_url())

    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # It would rightly scan tables this small, so ask whether it has any other way.
            cursor.execute("SET LOCAL enable_seqscan = off")
        for query in list(queries):
            cursor.execute(f"{connection.ops.explain_query_prefix()} {query['sql']}")
            plan = "\n".join(str(row[-1]) for row in cursor.fetchall())
            assert not re.search(r"\bSCAN\b|Seq Scan", plan), query["sql"]
