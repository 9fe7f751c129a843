"""Ways to tell apart the people and programs that share one address."""

import re
from contextlib import suppress

from django.conf import settings
from django.http import HttpRequest

from courseapp.hosting.proxies import visitor_network
from courseapp.school.accounts.models import folded
from courseapp.web.learners.identity import COOKIE

# What an SDK says about its key, itself and its machine, and never changes between requests.
_SDK_HEADERS = (
    "HTTP_X_API_KEY",
    "HTTP_X_GOOG_API_KEY",
    "HTTP_API_KEY",
    "HTTP_USER_AGENT",
    "HTTP_X_STAINLESS_OS",
    "HTTP_X_STAINLESS_ARCH",
    "HTTP_X_STAINLESS_RUNTIME_VERSION",
)
# Amazon's SDKs sign each request afresh, and note in the user agent which features it used.
_AWS_KEY_ID, _AWS_FEATURES = re.compile(r"Credential=([^/]*)"), re.compile(r" m/\S*")
_MAILBOX_DECORATION = re.compile(r'[."\\]|\+.*')


def program(request: HttpRequest) -> str:
    authorization = request.META.get("HTTP_AUTHORIZATION", "")
    key = found[1] if (found := _AWS_KEY_ID.search(authorization)) else authorization
    headers = _AWS_FEATURES.sub("", "\n".join(request.META.get(name, "") for name in _SDK_HEADERS))
    return "\n".join([visitor_network(request), key, request.GET.get("key", ""), headers])


def browser(request: HttpRequest) -> str:
    cookies = request.COOKIES
    return cookies.get(COOKIE) or cookies.get(settings.CSRF_COOKIE_NAME) or program(request)


def session(request: HttpRequest) -> str:
    return request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")


def url_token(request: HttpRequest) -> str:
    return str(request.resolver_match.kwargs["token"]) if request.resolver_match else ""


def recipient(request: HttpRequest) -> str:
    """Name the inbox that a reset mail would reach, however its address is spelt."""
    # The form strips an address too, and refuses one that is then this long.
    mailbox, _, domain = folded(request.POST.get("email", "").strip()[:1000]).rpartition("@")
    if not mailbox:
        return ""
    with suppress(UnicodeError):
        domain = domain.encode("idna").decode()
    # Mail servers ignore quoting and a +tag, and some ignore dots.
    mailbox = _MAILBOX_DECORATION.sub("", mailbox)
    return f"{mailbox}@{domain.rstrip('.').replace('googlemail.com', 'gmail.com')}"
