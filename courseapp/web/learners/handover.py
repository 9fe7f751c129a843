"""When a browser passes to the next person, its history must not show them the last one's pages.

A cookie gets a new value each time. static/js/handover.js reads it, and so do forms.
"""

import secrets

from django.http import HttpRequest, HttpResponse

from courseapp.web.learners.identity import LIFETIME

COOKIE = "handover"


def hand_over(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Make the browser forget what it has kept for this site."""
    value = secrets.token_hex(4)
    response.set_cookie(COOKIE, value, LIFETIME, secure=request.is_secure(), samesite="Lax")
    for preference in ("dialect", "theme"):
        response.delete_cookie(preference)
    # Browsers obey this only over HTTPS and on localhost. It leaves out "cookies", which would
    # sign the visitor out of every site on the school's domain.
    response["Clear-Site-Data"] = '"cache", "storage"'
    return response


def last_handover(request: HttpRequest) -> str:
    return request.COOKIES.get(COOKIE, "")
