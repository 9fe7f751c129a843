"""A mark comes from when the work was done here, and nothing that a learner does lowers it."""

import json
from datetime import UTC, date, datetime, timedelta
from io import BytesIO

import pytest
from django.test import Client
from django.utils import timezone

from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.models import Attempt
from courseapp.school.classes.marks import end_of_day
from courseapp.school.classes.models import Classroom, Membership
from courseapp.school.classes.tasks import all_tasks
from courseapp.web.learners.achievements import award
from tests.learn.quizzes.course import pass_lessons, sit_exam
from tests.school.accounts.people import sign_in, sign_up, who
from tests.school.classes.cohort import attempt, enrol, join, members_of, table

LESSON, LAB = "lesson:round-trip", "lab:round-trip"
# The end of 10 March 2025 in New York, two days after its clocks went forward.
DEADLINE = datetime(2025, 3, 11, 4, tzinfo=UTC)
BEFORE, AFTER = DEADLINE - timedelta(microseconds=1), DEADLINE


def set_work(instructor, classroom, **changes):
    fields = {
        "counted": [LESSON, LAB, "exam"],
        "due-round-trip": "2025-03-10",
        "due-exam": "2025-03-10",
        "time_zone": "America/New_York",
        "late_cap": 50,
    }
    return instructor.post(f"/classes/{classroom.token}/work/", fields | changes)


def marks(classroom):
    [member] = members_of(Classroom.objects.get(pk=classroom.pk))
    return {mark.task.key: mark.points for mark in member.own_marks}


def answer(learner, questions, when, correct=True, **fields):
    rows = (
        attempt(learner, question, correct, created_at=when, **fields) for question in questions
    )
    Attempt.objects.bulk_create(rows)


def sit(learner, right, when):
    learner.sittings.create(
        token=f"{right}", started_at=BEFORE, finished_at=when, right=right, total=12
    )


@pytest.fixture
def questions():
    return catalogue().lesson_questions("round-trip")


@pytest.fixture
def ada(classroom, instructor, learner):
    set_work(instructor, classroom)
    join(learner, classroom, student_id="007")
    return who(learner)


def test_a_new_class_counts_the_lessons_and_the_exam(classroom, learner):
    pass_lessons(learner)
    sit_exam(learner)
    join(learner, classroom)

    full = {task.key: task.points for task in all_tasks() if task.kind in ("lesson", "exam")}
    assert marks(classroom) == full
    assert len(full) == 6


@pytest.mark.parametrize(("on_time", "late"), [(0, 1), (0, 99), (1, 99), (6, 99), (6, 0)])
def test_late_work_raises_a_mark_only_as_far_as_the_cap(classroom, ada, questions, on_time, late):
    answer(ada, questions[:on_time], BEFORE)
    answer(ada, questions[on_time:][:late], AFTER)

    expected = 6 if on_time == 6 else 1 if late == 1 else len(questions) / 2
    assert marks(classroom)[LESSON] == expected


def test_an_exam_has_its_best_mark_and_counts_from_when_it_was_handed_in(classroom, ada):
    sit(ada, 12, AFTER)
    assert marks(classroom)["exam"] == 6
    sit(ada, 8, BEFORE - timedelta(days=1))
    sit(ada, 3, BEFORE)
    assert marks(classroom)["exam"] == 8


@pytest.mark.parametrize(
    ("day", "zone", "hour"),
    [
        (date(2025, 3, 8), "America/New_York", 5),
        (date(2025, 3, 9), "America/New_York", 4),
        # Midnight is skipped, the hour before it is repeated, and the hour after it is repeated.
        (date(2025, 9, 6), "America/Santiago", 4),
        (date(2025, 4, 5), "America/Santiago", 4),
        (date(2025, 11, 1), "America/Havana", 4),
    ],
)
def test_a_day_ends_when_the_local_calendar_turns(day, zone, hour):
    following = day + timedelta(1)
    assert end_of_day(day, zone) == datetime(*following.timetuple()[:3], hour, tzinfo=UTC)


def test_extra_days_move_one_learners_dates_across_a_change_of_clocks(classroom, instructor, ada):
    set_work(instructor, classroom, **{"due-round-trip": "2025-03-07"})
    ada.achievements.create(kind="lab", slug="round-trip", earned_at=BEFORE)
    page = ada.memberships.get().get_absolute_url()
    assert marks(classroom)[LAB] == 2.5

    instructor.post(page, {"name": "Ada", "student_id": "007", "extra_days": 3})
    assert marks(classroom)[LAB] == 5
    ada.achievements.update(earned_at=AFTER)
    assert marks(classroom)[LAB] == 2.5


def test_nothing_that_a_learner_does_lowers_a_mark(classroom, learner, ada, questions):
    answer(ada, questions[:6], BEFORE)
    sit(ada, 9, BEFORE)
    ada.achievements.create(kind="lab", slug="round-trip", earned_at=BEFORE)
    file, phone = learner.get("/account/export/").content, Client()
    steps = [
        lambda: answer(ada, questions, AFTER, correct=False),
        lambda: award(ada.pk, "lab", "round-trip"),
        lambda: learner.post("/account/reset/"),
        lambda: learner.post("/account/import/", {"file": BytesIO(file)}),
        lambda: pass_lessons(learner),
        lambda: sit_exam(learner),
        lambda: award(ada.pk, "lab", "round-trip"),
        lambda: learner.post("/account/reset/"),
        lambda: sign_up(phone, "Ada"),
        lambda: sign_in(learner),
        lambda: phone.post("/account/reset/"),
    ]
    for step in steps:
        step()
        assert marks(classroom) == {LESSON: 6, LAB: 5, "exam": 9}
    assert who(phone).kept_credits.filter(source=questions[0].id).count() == 1


def test_two_places_that_become_one_keep_the_extension_and_the_correction(
    classroom, instructor, learner, ada
):
    ada.achievements.create(kind="lab", slug="round-trip", earned_at=AFTER)
    fields = {"name": "Ada Lovelace", "student_id": "0070", "extra_days": 1}
    instructor.post(ada.memberships.get().get_absolute_url(), fields)
    phone = Client()
    sign_up(phone)
    join(phone, classroom, "ada", student_id="7")

    sign_in(learner)

    assert Membership.objects.values(*fields).get() == fields
    assert marks(classroom)[LAB] == 5


def test_an_import_earns_nothing_and_backdates_nothing(
    classroom, learner, stranger, ada, questions
):
    pass_lessons(stranger)
    sit_exam(stranger)
    file = stranger.get("/account/export/").json()
    file["achievements"] = [{"kind": "lab", "slug": "round-trip", "earned_at": BEFORE.isoformat()}]
    for saved in file["attempts"]:
        saved["created_at"] = BEFORE.isoformat()
    learner.post("/account/import/", {"file": BytesIO(json.dumps(file).encode())})
    assert marks(classroom) == {LESSON: 0, LAB: 0, "exam": 0}

    award(ada.pk, "lab", "round-trip")
    pass_lessons(learner)

    assert marks(classroom) == {LESSON: len(questions) / 2, LAB: 2.5, "exam": 0}


def test_a_review_earns_no_point(classroom, ada, questions):
    answer(ada, questions, BEFORE, source="review")
    assert marks(classroom)[LESSON] == 0


def test_the_learner_sees_what_is_due_and_the_instructors_table(
    classroom, instructor, learner, ada
):
    tomorrow = timezone.now().date() + timedelta(1)
    set_work(instructor, classroom, **{"due-exam": tomorrow})
    ada.achievements.create(kind="lab", slug="round-trip", earned_at=AFTER)

    def mark_table(page):
        return page.text.split('<table class="mark-table">')[1].split("</table>")[0]

    home = learner.get("/")
    assert "Was due Mon 10 Mar" in home.text
    assert f"Due {tomorrow:%a} {tomorrow.day} {tomorrow:%b}" in home.text
    assert "Late: 5 before the cap" in mark_table(home)
    assert mark_table(home) == mark_table(instructor.get(ada.memberships.get().get_absolute_url()))
    assert mark_table(home) == mark_table(learner.get(f"/classes/{classroom.token}/mine/"))
    assert "mark-table" not in instructor.get("/").text


@pytest.mark.parametrize(
    "fault",
    [
        {"counted": []},
        {"counted": ["lab:none"]},
        {"due-exam": "01/02/2027"},
        {"due-exam": "9999-12-31"},
        {"time_zone": "../../etc/passwd"},
        {"late_cap": 101},
    ],
    ids=str,
)
def test_bad_settings_are_refused_and_the_rest_stay_on_the_page(classroom, instructor, fault):
    reply = set_work(instructor, classroom, **fault)

    assert (reply.status_code, 'value="2025-03-10"' in reply.text) == (400, True)
    assert Classroom.objects.get().due_dates == {}


def download(instructor, classroom, name):
    return table(instructor.get(f"/classes/{classroom.token}/{name}"))


def test_the_two_files(classroom, instructor, ada, questions):
    answer(ada, questions[:6], BEFORE)
    ada.achievements.create(kind="lab", slug="round-trip", earned_at=AFTER)
    lesson, lab = (task.title for task in all_tasks() if task.key in (LESSON, LAB))
    count, possible = len(questions), len(questions) + 5 + 12

    assert download(instructor, classroom, "gradebook-canvas.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", lesson, lab, "Final exam"],
        ["Points Possible", "", "", "", "", f"{count}", "5", "12"],
        ["Ada", "", "007", "", "", "6", "2.5", "0"],
    ]
    header, row = download(instructor, classroom, "gradebook.csv")
    assert dict(zip(header, row, strict=True)) == {
        "Student ID": "007",
        "Name": "Ada",
        f"{lesson} (out of {count})": "6",
        f"{lab} (out of 5)": "2.5",
        "Final exam (out of 12)": "0",
        f"Total (out of {possible})": "8.5",
        "Percent": f"{round(850 / possible, 2):g}",
    }


def test_canvas_keeps_every_column_and_every_learner(classroom, instructor):
    set_work(instructor, classroom, counted=[task.key for task in all_tasks()])
    enrol(classroom, "My Points Possible", student_id="1")

    header, _, row = download(instructor, classroom, "gradebook-canvas.csv")

    dropped = [
        f"{first} {second}"
        for first in ("Current", "Final", "Override")
        for second in ("Score", "Points", "Grade")
    ]
    # It also reads a number in brackets at the end as an assignment's id.
    assert [h for h in header if h.endswith(")") or any(words in h for words in dropped)] == []
    assert len(set(header)) == len(header) == 5 + len(all_tasks())
    assert "Points Possible" not in row[0]


def test_members_whom_a_gradebook_cannot_match_are_named_and_can_be_left_out(classroom, instructor):
    for name, student_id in [("Ada", "007"), ("Bob", "7"), ("Cy", "s1"), ("Di", "S1"), ("Zed", "")]:
        enrol(classroom, name, student_id=student_id)
    enrol(classroom, "Old", student_id="8", shares_marks=False)

    page = instructor.get(f"/classes/{classroom.token}/marks/")

    named = [[place.name for place in places] for places in page.context["not_ready"].values()]
    assert named == [["Zed"], ["Cy", "Di"], ["Old"]]
    assert 'gradebook.csv?ready=1"' in page.text
    ready = download(instructor, classroom, "gradebook.csv?ready=1")
    assert [row[:2] for row in ready[1:]] == [["007", "Ada"], ["7", "Bob"]]
    assert len(download(instructor, classroom, "gradebook-canvas.csv?ready=1")) == 4
    # Anywhere lower, Moodle would give Zed's marks to the student above.
    assert download(instructor, classroom, "gradebook.csv")[1][:2] == ["", "Zed"]
