"""Who is an instructor, which classes are theirs, and whom they may see there."""

import unicodedata
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404

from courseapp.school.classes.models import Classroom, CoInstructor, Membership
from courseapp.web.learners.identity import current_learner


def is_instructor(request: HttpRequest) -> bool:
    # The site has no Django admin, so this is all that the flag means.
    return request.user.is_staff


def taught_classes(request: HttpRequest) -> QuerySet[Classroom]:
    if not (request.user.is_authenticated and (learner := current_learner(request))):
        return Classroom.objects.none()
    added_to = CoInstructor.objects.filter(learner=learner).values("classroom")
    theirs = Q(learner=learner) | Q(pk__in=added_to)
    return Classroom.objects.filter(theirs, learner__account__is_staff=True)


def is_creator(request: HttpRequest, classroom: Classroom) -> bool:
    learner = current_learner(request)
    return learner is not None and learner.pk == classroom.learner_id


def own_class(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponseBase]:
    """Give the view the class that the URL names. Anyone else's class is a 404."""

    @login_required
    @wraps(view)
    def guarded(request: HttpRequest, token: str, **arguments: Any) -> HttpResponse:
        return view(request, get_object_or_404(taught_classes(request), token=token), **arguments)

    return guarded


def visible_places(request: HttpRequest, classroom: Classroom) -> QuerySet[Membership]:
    """Leave out, for an added instructor, those who agreed to be seen by the first alone."""
    places = classroom.memberships.all()
    return places if is_creator(request, classroom) else places.filter(shares_marks=True)


def places_by_name(request: HttpRequest, classroom: Classroom) -> list[Membership]:
    places = visible_places(request, classroom)
    return sorted(places, key=lambda place: (unaccented(place.name), place.pk))


def unaccented(text: str) -> str:
    """Drop case and accents, so that Émile is sorted and found as emile."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
