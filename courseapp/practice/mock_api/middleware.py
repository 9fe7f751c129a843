from django.http import HttpRequest, HttpResponseBase

from courseapp.practice.mock_api import views
from courseapp.web.http import Handler

PREFIX = "/mock/"


def shortcut(get_response: Handler) -> Handler:
    """Hand a model call straight to its view: it needs no session, cookie or URL resolver."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        path = request.path_info
        if request.method == "POST" and path.startswith(PREFIX):
            request.get_host()  # Refuses a host that this site does not answer to.
            return views.endpoint(request, path.removeprefix(PREFIX))
        return get_response(request)

    return middleware
