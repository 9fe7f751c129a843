from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

from courseapp.mock_api import views

View = Callable[[HttpRequest], HttpResponseBase]

PREFIX = "/mock/"


def shortcut(get_response: View) -> View:
    """Hand a model call straight to its view: it needs no session, cookie or URL resolver."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        path = request.path_info
        if request.method != "POST" or not path.startswith(PREFIX) or path.endswith("/models"):
            return get_response(request)
        request.get_host()  # Refuses a host that this site does not answer to.
        return views.endpoint(request, path.removeprefix(PREFIX))

    return middleware
