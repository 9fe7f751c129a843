import os
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.handlers.exception import convert_exception_to_response
from django.core.handlers.wsgi import WSGIRequest
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "courseapp.settings")

_django = get_wsgi_application()

# It imports models, so Django must be set up first.
from courseapp.practice.mock_api.middleware import answer_model_call, is_model_call  # noqa: E402

_model = convert_exception_to_response(answer_model_call)


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    if _needs_no_database(environ):
        return _directly(environ, start_response)
    response: Any = _django(environ, start_response)
    if getattr(response, "streaming", True):
        return response  # type: ignore[no-any-return]
    # Granian sends a list in one step, and anything else through a slower channel.
    response.close()
    return [response.content]


def _needs_no_database(environ: WSGIEnvironment) -> bool:
    """A public site counts model calls in the database, and the Responses API stores its own."""
    path = environ.get("PATH_INFO", "")
    is_stateless = not settings.PUBLIC_URL and not path.endswith("/responses")
    return is_model_call(environ["REQUEST_METHOD"], path) and is_stateless


def _directly(environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
    """Signals and middleware cost a fifth of a model call, and serve only databases and pages."""
    response: Any = _model(WSGIRequest(environ))
    start_response(f"{response.status_code} {response.reason_phrase}", list(response.items()))
    return [response.content]
