"""Lessons are built on first use. A new worker asks for them itself, so that no reader waits."""

import time
from wsgiref.types import WSGIApplication
from wsgiref.util import setup_testing_defaults

from django.conf import settings

from courseapp.learn.course.lessons import load_lessons

# Whoever started the server is about to open the home page, and nothing may slow that.
_PAUSE_SECONDS = 1


def warm(application: WSGIApplication) -> None:
    _get(application, "/")
    time.sleep(_PAUSE_SECONDS)
    for lesson in load_lessons():
        _get(application, lesson.url)


def _get(application: WSGIApplication, path: str) -> None:
    environ = {"PATH_INFO": path, "HTTP_HOST": settings.ALLOWED_HOSTS[0], "HTTPS": "on"}
    setup_testing_defaults(environ)
    application(environ, lambda *started: len)
