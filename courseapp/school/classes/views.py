"""Making and managing a class."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from courseapp.learn.quizzes.kinds.base import digest
from courseapp.school.classes.access import (
    is_creator,
    is_instructor,
    own_class,
    taught_classes,
    visible_places,
)
from courseapp.school.classes.forms import CoInstructorForm, NewClassForm, SettingsForm, WorkForm
from courseapp.school.classes.models import Classroom, new_token
from courseapp.school.classes.pages import class_page, page, page_or_form
from courseapp.web.http import posted
from courseapp.web.learners.identity import current_learner, ensure_learner
from courseapp.web.learners.models import Learner


@never_cache
@page_or_form
def home(request: HttpRequest) -> HttpResponse:
    form = NewClassForm(posted(request))
    if form.is_bound and not is_instructor(request):
        raise PermissionDenied
    if form.is_valid():
        return redirect(_make(ensure_learner(request), **form.cleaned_data))
    context: dict[str, Any] = {"form": form, "is_instructor": is_instructor(request)}
    if learner := current_learner(request):
        context["taught"] = (
            taught_classes(request).annotate(size=Count("memberships")).order_by("-pk")
        )
        context["joined"] = learner.memberships.select_related("classroom")
    return page(request, "home", context)


@page_or_form
@own_class
def work(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    form = WorkForm(posted(request), classroom)
    if form.is_valid():
        Classroom.objects.filter(pk=classroom.pk).update(**form.changes())
        messages.success(request, "Saved. Learners see what is due on their home page.")
        return redirect("classes:work", classroom.token)
    return class_page(request, "work", classroom, form=form)


@page_or_form
@own_class
def manage(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    form = SettingsForm(posted(request), initial=vars(classroom))
    if form.is_valid():
        Classroom.objects.filter(pk=classroom.pk).update(**form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("classes:manage", classroom.token)
    return class_page(request, "manage", classroom, form=form, adding=CoInstructorForm())


@require_POST
@own_class
def add_instructor(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    if not is_creator(request, classroom):
        raise PermissionDenied
    adding = CoInstructorForm(request.POST)
    if not adding.is_valid():
        form = SettingsForm(initial=vars(classroom))
        return class_page(request, "manage", classroom, form=form, adding=adding)
    if (learner := adding.cleaned_data["account"]).pk != classroom.learner_id:
        classroom.co_instructors.get_or_create(learner=learner)
    messages.success(request, f"{learner.account.username} teaches this class.")
    return redirect("classes:manage", classroom.token)


@require_POST
@own_class
def remove_instructor(request: HttpRequest, classroom: Classroom, added: int) -> HttpResponse:
    rows = classroom.co_instructors.filter(pk=added)
    if is_creator(request, classroom):
        rows.delete()
        return redirect("classes:manage", classroom.token)
    rows.filter(learner=current_learner(request)).delete()
    return redirect("classes:home")


@require_POST
@own_class
def replace_link(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    # The form names the link to retire, so that sending it again leaves the new one alone.
    if request.POST.get("old") == classroom.join_token:
        Classroom.objects.filter(join_token=classroom.join_token).update(join_token=new_token())
    messages.success(request, "This is the new link. The old one no longer works.")
    return redirect("classes:manage", classroom.token)


@page_or_form
@own_class
def remove(request: HttpRequest, classroom: Classroom, member: int) -> HttpResponse:
    membership = visible_places(request, classroom).filter(pk=member).first()
    if membership and request.method != "POST":
        return page(request, "remove", {"classroom": classroom, "membership": membership})
    if membership:
        membership.delete()
        messages.success(request, f"{membership.name} has been removed.")
    return redirect("classes:roster", classroom.token)


@page_or_form
@own_class
def delete(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    if not is_creator(request, classroom):
        raise PermissionDenied
    if request.method != "POST":
        return page(request, "delete", {"classroom": classroom})
    classroom.delete()
    messages.success(request, f"{classroom.name} has been deleted.")
    return redirect("classes:home")


def _make(instructor: Learner, name: str, nonce: str) -> Classroom:
    """Create a class. Both requests of a double click derive one token, and so get one class."""
    token = digest(instructor.key, name, nonce or new_token())[:20]
    return instructor.classrooms.get_or_create(token=token, defaults={"name": name})[0]
