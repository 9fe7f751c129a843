from django.http import HttpRequest, HttpResponseBase

from courseapp.handler import Handler
from courseapp.mock_api import views

PREFIX = "/mock/"


def is_model_call(method: str | None, path: str) -> bool:
    return method == "POST" and path.startswith(PREFIX) and not path.endswith("/models")


def shortcut(get_response: Handler) -> Handler:
    """Hand a model call straight to its view: it needs no session, cookie or URL resolver."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        path = request.path_info
        if not is_model_call(request.method, path):
            return get_response(request)
        request.get_host()  # Refuses a host that this site does not answer to.
        return views.endpoint(request, path.removeprefix(PREFIX))

    return middleware
