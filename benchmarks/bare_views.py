"""The least that a view can do, behind the same server and middleware as the real ones."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from courseapp import urls
from courseapp.learners.models import Learner
from courseapp.progress.models import new_token


@csrf_exempt
def json(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"bytes": len(request.body)})


def session(request: HttpRequest) -> HttpResponse:
    return HttpResponse(request.session["_auth_user_id"])


def write(request: HttpRequest) -> HttpResponse:
    Learner.objects.create(key=new_token())
    return HttpResponse("saved")


urlpatterns = [
    path("bare/json", json),
    path("bare/session", session),
    path("bare/write", write),
    *urls.urlpatterns,
]
