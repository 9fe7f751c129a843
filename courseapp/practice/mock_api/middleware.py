from django.http import HttpRequest, HttpResponseBase

from courseapp.practice.mock_api import views
from courseapp.web.handler import Handler

PREFIX = "/mock/"


def is_model_call(method: str | None, path: str) -> bool:
    return method == "POST" and path.startswith(PREFIX) and not path.endswith("/models")


def answer_model_call(request: HttpRequest) -> HttpResponseBase:
    request.get_host()  # Refuses a host that this site does not answer to.
    return views.endpoint(request, request.path_info.removeprefix(PREFIX))


def shortcut(get_response: Handler) -> Handler:
    """Hand a model call straight to its view: it needs no session, cookie or URL resolver."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if is_model_call(request.method, request.path_info):
            return answer_model_call(request)
        return get_response(request)

    return middleware
