"""One learner's path through the course, as their instructor sees it."""

from collections.abc import Iterator
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from courseapp.learn.quizzes.catalogue import Checkpoint, catalogue
from courseapp.school.classes.access import own_class, visible_places
from courseapp.school.classes.concerns import concern_for
from courseapp.school.classes.forms import MemberForm
from courseapp.school.classes.members import Member, load_members
from courseapp.school.classes.models import Classroom
from courseapp.school.classes.pages import class_page, page_or_form
from courseapp.school.classes.tasks import all_tasks
from courseapp.web.http import posted


@page_or_form
@own_class
def member_page(request: HttpRequest, classroom: Classroom, member: int) -> HttpResponse:
    places = visible_places(request, classroom)
    place = get_object_or_404(places, pk=member)
    form = MemberForm(posted(request), initial=vars(place))
    if form.is_valid():
        is_corrected = place.is_corrected or bool({"name", "student_id"} & {*form.changed_data})
        places.filter(pk=place.pk).update(is_corrected=is_corrected, **form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect(place)
    [shown] = load_members([place])
    others = places.exclude(pk=member).exclude(student_id="")
    return class_page(
        request,
        "member",
        classroom,
        form=form,
        member=shown,
        concern=concern_for(shown),
        same_id=[other for other in others if other.id_key == place.id_key],
        path=list(_path(shown)) if place.shares_marks else [],
    )


def _path(member: Member) -> Iterator[dict[str, Any]]:
    for result in member.lessons:
        checkpoints = catalogue().checkpoints[result.lesson.slug].values()
        own = (task for task in all_tasks() if task.unit == result.lesson.slug)
        yield {
            "result": result,
            "checkpoints": [_checkpoint(member, checkpoint) for checkpoint in checkpoints],
            "exercises": [
                (task, member.credits.done_at.get(task.key))
                for task in own
                if task.kind != "lesson"
            ],
        }


def _checkpoint(member: Member, checkpoint: Checkpoint) -> dict[str, Any]:
    histories = [
        [tried for tried in member.tries if tried.question == question.id]
        for question in checkpoint.questions
    ]
    return {
        "checkpoint": checkpoint,
        "histories": histories,
        "last": max((history[-1].created_at for history in histories if history), default=None),
    }
