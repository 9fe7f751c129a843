"""Making, joining, leaving and managing a class."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from courseapp.learn.quizzes.kinds.base import digest
from courseapp.school.classes.access import is_instructor, own_class
from courseapp.school.classes.forms import ClassForm, JoinForm, NewClassForm
from courseapp.school.classes.models import Classroom, Membership, new_token
from courseapp.school.classes.pages import class_page, page
from courseapp.web.http import posted
from courseapp.web.learners.identity import current_learner, ensure_learner
from courseapp.web.learners.models import Learner
from courseapp.web.learners.owners import owner_only

# It bounds the work of a report, even if a join link gets out.
MAX_MEMBERS = 1000

page_or_form = require_http_methods(["GET", "HEAD", "POST"])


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
        context["taught"] = learner.classrooms.annotate(size=Count("memberships")).order_by("-pk")
        context["joined"] = learner.memberships.select_related("classroom__learner__account")
    return page(request, "home", context)


@never_cache
@page_or_form
@owner_only
def join(request: HttpRequest, join_token: str) -> HttpResponse:
    found = Classroom.objects.select_related("learner__account").filter(join_token=join_token)
    if not (classroom := found.first()):
        return render(request, "classes/no_link.html", status=404)
    learner = current_learner(request)
    membership = classroom.memberships.filter(learner=learner).first() if learner else None
    initial = {"name": membership.name if membership else ""}
    form = JoinForm(posted(request), initial=initial)
    if form.is_valid():
        if _enrol(classroom, ensure_learner(request), form.cleaned_data["name"]):
            messages.success(request, f"You are in {classroom.name}.")
            return redirect("classes:home")
        form.add_error(None, f"This class is full: it has {MAX_MEMBERS:,} learners.")
    context: dict[str, Any] = {"classroom": classroom, "form": form, "membership": membership}
    context |= {"is_own": classroom.learner == learner}
    return page(request, "join", context)


@require_POST
def leave(request: HttpRequest, token: str) -> HttpResponse:
    learner = current_learner(request)
    if learner and learner.memberships.filter(classroom__token=token).delete()[0]:
        messages.success(request, "You have left. Its instructor no longer sees your progress.")
    elif not request.user.is_authenticated:
        messages.warning(request, "This browser is not in that class. If your account is, sign in.")
    return redirect("classes:home")


@page_or_form
@own_class
def manage(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    form = ClassForm(posted(request), initial={"name": classroom.name})
    if form.is_valid():
        Classroom.objects.filter(pk=classroom.pk).update(name=form.cleaned_data["name"])
        messages.success(request, "The class has been renamed.")
        return redirect("classes:manage", classroom.token)
    return class_page(request, "manage", classroom, form=form)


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
    membership = classroom.memberships.filter(pk=member).first()
    if membership and request.method != "POST":
        return page(request, "remove", {"classroom": classroom, "membership": membership})
    if membership:
        membership.delete()
        messages.success(request, f"{membership.name} has been removed.")
    return redirect("classes:roster", classroom.token)


@page_or_form
@own_class
def delete(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    if request.method != "POST":
        return page(request, "delete", {"classroom": classroom})
    classroom.delete()
    messages.success(request, f"{classroom.name} has been deleted.")
    return redirect("classes:home")


def _make(instructor: Learner, name: str, nonce: str) -> Classroom:
    """A new class. Both requests of a double click derive one token, and so get the same one."""
    token = digest(instructor.key, name, nonce or new_token())[:20]
    return instructor.classrooms.get_or_create(token=token, defaults={"name": name})[0]


@transaction.atomic
def _enrol(classroom: Classroom, learner: Learner, name: str) -> bool:
    """Add the learner, or rename them if they are in. False if there is no room."""
    get_object_or_404(Classroom.objects.select_for_update(), pk=classroom.pk)
    if classroom.memberships.filter(learner=learner).update(name=name):
        return True
    if classroom.memberships.count() >= MAX_MEMBERS:
        return False
    Membership.objects.create(classroom=classroom, learner=learner, name=name)
    return True
