"""Marks as files for a gradebook, and the members whom a gradebook could not match."""

from collections import Counter
from collections.abc import Iterator

from courseapp.school.classes.marks import rounded
from courseapp.school.classes.members import Member
from courseapp.school.classes.models import Membership
from courseapp.school.classes.spreadsheet import Cell
from courseapp.school.classes.tasks import Task


def sharing_an_id(memberships: list[Membership]) -> list[Membership]:
    counts = Counter(place.id_key for place in memberships if place.student_id)
    return [place for place in memberships if counts[place.id_key] > 1]


def not_ready(memberships: list[Membership]) -> dict[str, list[Membership]]:
    """Group the members whose row a gradebook could not take, by the reason."""
    groups = {
        "No student id": [place for place in memberships if not place.student_id],
        "The same id as another member": sharing_an_id(memberships),
        "Not yet sharing marks": [place for place in memberships if not place.shares_marks],
    }
    return {reason: places for reason, places in groups.items() if places}


def ready(memberships: list[Membership]) -> list[Membership]:
    left_out = {place for places in not_ready(memberships).values() for place in places}
    return [place for place in memberships if place not in left_out]


def canvas_rows(tasks: list[Task], members: list[Member]) -> Iterator[list[Cell]]:
    yield [
        "Student",
        "ID",
        "SIS User ID",
        "SIS Login ID",
        "Section",
        *(task.title for task in tasks),
    ]
    yield ["Points Possible", None, None, None, None, *(task.points for task in tasks)]
    for member in members:
        # Canvas takes any row whose name holds these words for the row above.
        name = member.name.replace("Points Possible", "Points possible")
        yield [name, None, member.membership.student_id, None, None, *_cells(tasks, member)]


def plain_rows(tasks: list[Task], members: list[Member]) -> Iterator[list[Cell]]:
    possible = sum(task.points for task in tasks)
    titles = (f"{task.title} (out of {task.points})" for task in tasks)
    # Moodle refuses a grade over 100, which the total can be.
    yield ["Student ID", "Name", *titles, f"Total (out of {possible})", "Percent"]
    # Moodle gives a row with no id to the student above it. At the top, it stops the import.
    for member in sorted(members, key=lambda member: bool(member.membership.student_id)):
        totals = (
            [member.total, rounded(100 * member.total / possible)]
            if member.shared_marks
            else [None, None]
        )
        yield [member.membership.student_id, member.name, *_cells(tasks, member), *totals]


def _cells(tasks: list[Task], member: Member) -> list[Cell]:
    return [mark.points for mark in member.shared_marks] or [None] * len(tasks)
