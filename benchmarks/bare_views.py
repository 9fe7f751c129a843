"""The least that a view can do, behind the same server and middleware as the real ones."""

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from courseapp import urls
from courseapp.learn.progress.models import new_token
from courseapp.web.learners.models import Learner


@csrf_exempt
def json(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"bytes": len(request.body)})


def session(request: HttpRequest) -> HttpResponse:
    """Through Django's own store, so that tuning the site's does not move the yardstick."""
    store = SessionStore(request.COOKIES[settings.SESSION_COOKIE_NAME])
    return HttpResponse(store["_auth_user_id"])


def tuned_session(request: HttpRequest) -> HttpResponse:
    return HttpResponse(request.session["_auth_user_id"])


def write(request: HttpRequest) -> HttpResponse:
    Learner.objects.create(key=new_token())
    return HttpResponse("saved")


urlpatterns = [
    path("bare/json", json),
    path("bare/session", session),
    path("bare/tuned-session", tuned_session),
    path("bare/write", write),
    *urls.urlpatterns,
]
