"""The pages and spreadsheets that show an instructor how a class is doing."""

from collections.abc import Callable, Iterable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from courseapp.learn.course.lessons import load_lessons
from courseapp.school.classes import exports
from courseapp.school.classes.access import own_class
from courseapp.school.classes.drop_off import stages_of
from courseapp.school.classes.items import items_of
from courseapp.school.classes.models import Classroom
from courseapp.school.classes.pages import class_page
from courseapp.school.classes.roster import Member, load_members, percent
from courseapp.school.classes.spreadsheet import Cell, csv_response

# Each puts first those who most need attention. Ties stay in order of name.
_ORDERS: dict[str, Callable[[Member], Any]] = {
    "name": lambda member: 0,
    "progress": lambda member: sum(each.score.best for each in member.standing.lessons),
    "activity": lambda member: member.last_active.timestamp() if member.last_active else 0,
}


@require_safe
@own_class
def overview(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    members = load_members(classroom)
    stages = stages_of(members)
    marks = [mark for member in members for mark in member.marks.values()]
    missed = (item for item in items_of(members) if item.is_ranked and item.right < item.answered)
    return class_page(
        request,
        "overview",
        classroom,
        members=members,
        stages=stages,
        stopped=sum(len(stage.stopped) for stage in stages),
        complete=sum(member.standing.earns_certificate for member in members),
        first_try=percent(sum(marks), len(marks)),
        weakest=list(missed)[:4],
    )


@require_safe
@own_class
def roster(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    order = wanted if (wanted := request.GET.get("order", "")) in _ORDERS else "name"
    members = sorted(load_members(classroom), key=_ORDERS[order])
    return class_page(
        request, "roster", classroom, members=members, lessons=load_lessons(), order=order
    )


@require_safe
@own_class
def questions(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    items = items_of(load_members(classroom))
    slug = request.GET.get("lesson")
    lesson = next((each for each in load_lessons() if each.slug == slug), None)
    shown = [item for item in items if lesson in (None, item.lesson)]
    return class_page(
        request, "questions", classroom, items=shown, lessons=load_lessons(), chosen=lesson
    )


@require_safe
@own_class
def roster_csv(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    return _download(classroom, "roster", exports.roster_rows(load_members(classroom)))


@require_safe
@own_class
def questions_csv(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    rows = exports.question_rows(items_of(load_members(classroom)), request.build_absolute_uri)
    return _download(classroom, "questions", rows)


def _download(classroom: Classroom, what: str, rows: Iterable[list[Cell]]) -> HttpResponse:
    name = slugify(classroom.name, allow_unicode=True)[:50] or "class"
    return csv_response(f"{name}-{what}-{timezone.localdate()}.csv", rows)
