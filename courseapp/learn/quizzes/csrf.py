"""The CSRF field of a lesson's forms.

Django draws a token's mask a character at a time. Each draw lets go of the GIL, and on a busy
server that cost a lesson a tenth of its time. This makes the same token with one draw.
"""

import secrets

from django.http import HttpRequest
from django.middleware.csrf import CSRF_ALLOWED_CHARS, get_token

_FIELD = "courseapp.csrf_field"
_PLACE = {character: place for place, character in enumerate(CSRF_ALLOWED_CHARS)}


def csrf_field(request: HttpRequest) -> str:
    """The same for all of a page's forms."""
    if _FIELD not in request.META:
        secret = request.META.get("CSRF_COOKIE")
        token = _masked(secret) if secret else get_token(request)
        request.META[_FIELD] = f'<input type="hidden" name="csrfmiddlewaretoken" value="{token}">'
    field: str = request.META[_FIELD]
    return field


def _masked(secret: str) -> str:
    mask = secrets.token_urlsafe(2 * len(secret)).replace("-", "").replace("_", "")[: len(secret)]
    sums = (_PLACE[one] + _PLACE[other] for one, other in zip(secret, mask, strict=True))
    return mask + "".join([CSRF_ALLOWED_CHARS[each % len(_PLACE)] for each in sums])
