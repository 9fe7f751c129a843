"""The pages and spreadsheets that show an instructor how a class is doing."""

from collections.abc import Callable, Iterable
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from courseapp.learn.course.lessons import load_lessons
from courseapp.school.classes import exports, gradebook
from courseapp.school.classes.access import own_class, places_by_name, unaccented
from courseapp.school.classes.concerns import QUIET_AFTER, concerns_among, idle_time
from courseapp.school.classes.drop_off import stages_of
from courseapp.school.classes.items import items_of
from courseapp.school.classes.members import Member, load_members, percent
from courseapp.school.classes.models import Classroom, Membership
from courseapp.school.classes.pages import class_page
from courseapp.school.classes.spreadsheet import Cell, csv_response
from courseapp.school.classes.tasks import counted_tasks

MEMBERS_PER_PAGE = 50
CONCERNS_PER_PAGE = 10

# Each puts first those who most need attention. Ties stay in order of name.
_ORDERS: dict[str, Callable[[Member], Any]] = {
    "progress": lambda member: sum(result.best for result in member.lessons),
    "activity": lambda member: member.last_active.timestamp() if member.last_active else 0,
}


@require_safe
@own_class
def overview(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    members = load_members(places_by_name(request, classroom))
    concerns = Paginator(concerns_among(members), CONCERNS_PER_PAGE)
    right = sum(len(member.right_at_first_try) for member in members)
    missed = (item for item in items_of(members) if item.is_ranked and item.right < item.answered)
    return class_page(
        request,
        "overview",
        classroom,
        members=members,
        page=concerns.get_page(request.GET.get("page")),
        not_sharing=sum(not member.membership.shares_marks for member in members),
        stages=stages_of(members),
        active=sum(idle_time(member) < QUIET_AFTER for member in members if member.last_active),
        complete=sum(member.is_complete for member in members),
        first_try=percent(right, sum(len(member.first_tries) for member in members)),
        weakest=list(missed)[:4],
    )


@require_safe
@own_class
def roster(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    listing = _listing(request, places_by_name(request, classroom))
    return class_page(request, "roster", classroom, lessons=load_lessons(), **listing)


@require_safe
@own_class
def marks(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    places, tasks = places_by_name(request, classroom), counted_tasks(classroom)
    not_ready = gradebook.not_ready(places)
    context = {"not_ready": not_ready, "ready": len(gradebook.ready(places)), "tasks": tasks}
    return class_page(request, "marks", classroom, **context, **_listing(request, places))


@require_safe
@own_class
def questions(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    items = items_of(load_members(places_by_name(request, classroom)))
    slug = request.GET.get("lesson")
    chosen = next((lesson for lesson in load_lessons() if lesson.slug == slug), None)
    shown = [item for item in items if chosen in (None, item.lesson)]
    return class_page(
        request, "questions", classroom, items=shown, lessons=load_lessons(), chosen=chosen
    )


@require_safe
@own_class
def roster_csv(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    members = load_members(places_by_name(request, classroom))
    return _download(classroom, "roster", exports.roster_rows(members))


@require_safe
@own_class
def questions_csv(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    items = items_of(load_members(places_by_name(request, classroom)))
    return _download(
        classroom, "questions", exports.question_rows(items, request.build_absolute_uri)
    )


@require_safe
@own_class
def gradebook_csv(
    request: HttpRequest, classroom: Classroom, for_canvas: bool = False
) -> HttpResponse:
    places = places_by_name(request, classroom)
    members = load_members(gradebook.ready(places) if "ready" in request.GET else places)
    tasks = counted_tasks(classroom)
    if for_canvas:
        return _download(classroom, "gradebook-canvas", gradebook.canvas_rows(tasks, members))
    return _download(classroom, "gradebook", gradebook.plain_rows(tasks, members))


def _listing(request: HttpRequest, places: list[Membership]) -> dict[str, Any]:
    """Search, order and page the members. In order of name, only one page's results are read."""
    query, order = request.GET.get("q", "")[:200], request.GET.get("order", "")
    words = unaccented(query).split()
    found = [
        place
        for place in places
        if all(word in unaccented(f"{place.name} {place.student_id}") for word in words)
    ]
    rows: list[Any] = sorted(load_members(found), key=_ORDERS[order]) if order in _ORDERS else found
    page = Paginator(rows, MEMBERS_PER_PAGE).get_page(request.GET.get("page"))
    return {
        "size": len(places),
        "query": query,
        "order": order if order in _ORDERS else "name",
        "page": page,
        "members": list(page) if order in _ORDERS else load_members(page),
        "sharing_an_id": set(gradebook.sharing_an_id(places)),
    }


def _download(classroom: Classroom, what: str, rows: Iterable[list[Cell]]) -> HttpResponse:
    name = slugify(classroom.name, allow_unicode=True)[:50] or "class"
    return csv_response(f"{name}-{what}-{timezone.localdate()}.csv", rows)
