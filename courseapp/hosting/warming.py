"""Lessons are built on first use. A new worker asks for them itself, so that no reader waits."""

import time
from io import BytesIO
from wsgiref.types import WSGIApplication
from wsgiref.util import setup_testing_defaults

from django.conf import settings

from courseapp.course.lessons import load_lessons

# Whoever started the server is about to open the home page, and that comes first.
_HEAD_START_SECONDS = 1.5


def warm(application: WSGIApplication) -> None:
    time.sleep(_HEAD_START_SECONDS)
    for path in ["/", *(lesson.url for lesson in load_lessons())]:
        environ = {
            "PATH_INFO": path,
            "HTTP_HOST": settings.ALLOWED_HOSTS[0],
            "wsgi.url_scheme": "https",
            "wsgi.input": BytesIO(),
        }
        setup_testing_defaults(environ)
        application(environ, lambda *started: len)
