"""The rows of the roster's and the questions' files. Excel would take 3/12 for a date."""

from collections.abc import Callable, Iterator
from datetime import datetime

from courseapp.learn.course.lessons import load_lessons
from courseapp.learn.course.markup import plain_text
from courseapp.learn.quizzes.kinds.base import plain
from courseapp.school.classes.discrimination import Discrimination
from courseapp.school.classes.items import Item
from courseapp.school.classes.members import Member
from courseapp.school.classes.spreadsheet import Cell
from courseapp.school.classes.tasks import lesson_question_ids

_PER_LESSON = ("% read", "questions", "right", "right at first try", "passed")


def roster_rows(members: list[Member]) -> Iterator[list[Cell]]:
    yield [
        "Name",
        "Joined (UTC)",
        "Last active (UTC)",
        "Lessons passed",
        *(
            f"Lesson {lesson.number} {column}"
            for lesson in load_lessons()
            for column in _PER_LESSON
        ),
        "% right at first try",
        "Exam right",
        "Exam questions",
        "Exam passed",
        "Labs",
        "Challenges",
        "Course complete",
        "Imported",
        "Student ID",
    ]
    yield from (list(_member_cells(member)) for member in members)


def question_rows(items: list[Item], absolute: Callable[[str], str]) -> Iterator[list[Cell]]:
    yield [
        "Id",
        "Lesson",
        "Asked in",
        "Question",
        "Answered",
        "Right at first try",
        "% right at first try",
        "Discrimination",
        "95% low",
        "95% high",
        "Discrimination label",
        "Wrong answers",
        "Passage",
    ]
    for item in items:
        yield [
            item.question.id,
            item.lesson.number if item.lesson else None,
            "exam" if item.in_exam else "checkpoint",
            plain_text(item.prompt),
            item.answered,
            item.right,
            item.percent,
            *_discrimination_cells(item),
            " | ".join(f"{count} × {plain(text)}" for text, count in item.mistakes),
            absolute(item.question.passage_url),
        ]


def _member_cells(member: Member) -> Iterator[Cell]:
    exam = member.best_exam
    yield from (member.name, _moment(member.membership.joined_at), _moment(member.last_active))
    yield sum(result.passed for result in member.lessons)
    for result, (_, ids) in zip(member.lessons, lesson_question_ids(), strict=True):
        yield from (result.percent_read, result.total, result.best)
        yield len(ids & member.right_at_first_try)
        yield _yes(result.passed)
    yield member.first_try_percent
    yield from (exam.right, exam.total, _yes(exam.passed)) if exam else (None, None, None)
    yield from (member.solved["lab"], member.solved["challenge"], _yes(member.is_complete))
    imported = [f"lesson {result.lesson.number}" for result in member.lessons if result.is_imported]
    imported += ["exam"] if exam and exam.imported else []
    yield ", ".join(imported + [f"{kind}s" for kind in sorted(member.imported_kinds)])
    yield member.membership.student_id


def _discrimination_cells(item: Item) -> list[Cell]:
    found = item.discrimination
    if isinstance(found, Discrimination):
        return [*(round(value, 2) for value in (found.value, found.low, found.high)), found.verdict]
    return [None, None, None, found.reason]


def _moment(moment: datetime | None) -> Cell:
    return f"{moment:%Y-%m-%d %H:%M}" if moment else None


def _yes(condition: bool) -> str:
    return "yes" if condition else "no"
