"""Who is an instructor, and which classes are theirs."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404

from courseapp.school.classes.models import Classroom
from courseapp.web.learners.identity import current_learner


def is_instructor(request: HttpRequest) -> bool:
    # The site has no Django admin, so this is all that the flag means.
    return request.user.is_staff


def own_class(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponseBase]:
    """Gives the view the class that the URL names. Anyone else's class is a 404."""

    @login_required
    @wraps(view)
    def guarded(request: HttpRequest, token: str, **arguments: Any) -> HttpResponse:
        instructor = current_learner(request)
        if not (instructor and is_instructor(request)):
            raise Http404
        classroom = get_object_or_404(Classroom, token=token, learner=instructor)
        return view(request, classroom, **arguments)

    return guarded
