"""A learner's side of a class: joining it, their own marks, and leaving."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from courseapp.school.classes.access import taught_classes
from courseapp.school.classes.forms import JoinForm, PlaceForm
from courseapp.school.classes.members import load_members
from courseapp.school.classes.models import Classroom, Membership
from courseapp.school.classes.pages import page, page_or_form
from courseapp.web.http import posted
from courseapp.web.learners.handover import hand_over
from courseapp.web.learners.identity import current_learner, ensure_learner, set_learner_aside
from courseapp.web.learners.owners import owner_only

# It bounds the work of a report, even if a join link gets out.
MAX_MEMBERS = 1000


@never_cache
@page_or_form
@owner_only
def join(request: HttpRequest, join_token: str) -> HttpResponse:
    if not (classroom := Classroom.objects.filter(join_token=join_token).first()):
        return render(request, "classes/no_link.html", status=404)
    place, is_anonymous = _own_place(request, classroom), not request.user.is_authenticated
    # The second half of a double click finds the place that the first half made.
    is_repeat = place and request.POST.get("name", "").split() == place.name.split()
    asks = is_anonymous and (not is_repeat or "work" in request.POST)
    anonymous = current_learner(request) if asks else None
    form = JoinForm(posted(request), anonymous=anonymous, **_form_options(classroom, place))
    needs_account = classroom.requires_account and is_anonymous
    if form.is_valid() and needs_account:
        form.add_error(None, "You have not joined, because this class needs an account.")
    if form.is_valid() and _enrol(request, classroom, form, is_new_person=not form.claims_work):
        messages.success(request, f"You are in {classroom.name}.")
        response = redirect("classes:home")
        return response if form.claims_work else hand_over(request, response)
    context: dict[str, Any] = {"classroom": classroom, "form": form, "membership": place}
    context["is_own"] = taught_classes(request).contains(classroom)
    return page(request, "join", context | {"needs_account": needs_account})


@never_cache
@page_or_form
@owner_only
def own_marks(request: HttpRequest, token: str) -> HttpResponse:
    classroom = Classroom.objects.filter(token=token).first()
    if not (classroom and (place := _own_place(request, classroom))):
        messages.warning(request, "This browser is not in that class. If your account is, sign in.")
        return redirect("classes:home")
    form = PlaceForm(posted(request), **_form_options(classroom, place))
    if form.is_valid() and _enrol(request, classroom, form):
        messages.success(request, "Saved. Your instructor sees these marks.")
        return redirect("classes:own_marks", token)
    context = {"classroom": classroom, "form": form, "member": load_members([place])[0]}
    return page(request, "own_marks", context)


@require_POST
@owner_only
def leave(request: HttpRequest, token: str) -> HttpResponse:
    learner = current_learner(request)
    if learner and learner.memberships.filter(classroom__token=token).delete()[0]:
        messages.success(request, "You have left. Its instructor no longer sees your progress.")
    elif not request.user.is_authenticated:
        messages.warning(request, "This browser is not in that class. If your account is, sign in.")
    return redirect("classes:home")


def _own_place(request: HttpRequest, classroom: Classroom) -> Membership | None:
    learner = current_learner(request)
    return classroom.memberships.filter(learner=learner).first() if learner else None


def _form_options(classroom: Classroom, place: Membership | None) -> dict[str, Any]:
    return {"initial": vars(place) if place else {}, "requires_id": classroom.requires_id}


@transaction.atomic
def _enrol(
    request: HttpRequest, classroom: Classroom, form: PlaceForm, *, is_new_person: bool = False
) -> bool:
    """Add or update the sender's place, or put the reason why not on the form."""
    get_object_or_404(Classroom.objects.select_for_update(), pk=classroom.pk)
    place = None if is_new_person else _own_place(request, classroom)
    details = {field: form.cleaned_data[field] for field in ("name", "student_id")}
    settled = {field: getattr(place, field) for field in details if place and place.is_corrected}
    if not place and classroom.memberships.count() >= MAX_MEMBERS:
        form.add_error(None, f"This class is full: it has {MAX_MEMBERS:,} learners.")
    elif any(value and value != details[field] for field, value in settled.items()):
        form.add_error(None, "Your instructor set your name and id, so only they can change them.")
    else:
        if is_new_person:
            set_learner_aside(request, nonce=request.POST.urlencode())
        defaults = details | {"shares_marks": True}
        classroom.memberships.update_or_create(learner=ensure_learner(request), defaults=defaults)
    return not form.errors
