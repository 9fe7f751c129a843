"""Mistakes in the environment, reported by `courseapp check` and at every start."""

from collections.abc import Iterator
from email.utils import parseaddr
from ipaddress import ip_network
from typing import Any

from django.conf import settings
from django.core import checks
from django.core.checks import CheckMessage

from courseapp.hosting import environment
from courseapp.practice.traffic import upstreams


def check_settings(**kwargs: Any) -> list[CheckMessage]:
    return [*_public_url(), *_secret_key(), *_proxies(), *_limits(), *_email(), *_upstreams()]


def _public_url() -> Iterator[CheckMessage]:
    if not settings.PUBLIC_URL:
        return
    if not settings.PUBLIC_ORIGIN:
        yield checks.Error(
            "COURSEAPP_PUBLIC_URL is not the address of a site.",
            hint="Give a scheme and a host with no path, such as https://course.example.org.",
            id="hosting.E001",
        )
    elif settings.PUBLIC_ORIGIN.startswith("http:"):
        yield checks.Warning(
            "COURSEAPP_PUBLIC_URL is not HTTPS, so passwords and cookies travel in the clear.",
            hint="Put the site behind a proxy with a certificate, and use https://.",
            id="hosting.W001",
        )
    if settings.DEBUG:
        yield checks.Error(
            "COURSEAPP_DEBUG would show this public site's code and settings to its visitors.",
            hint="Unset COURSEAPP_DEBUG, and use `serve` in place of `runserver`.",
            id="hosting.E002",
        )


def _secret_key() -> Iterator[CheckMessage]:
    if len(settings.SECRET_KEY) < 50:
        yield checks.Error(
            "The secret key is shorter than 50 characters.",
            hint="Set COURSEAPP_SECRET_KEY to the output of: openssl rand -hex 32",
            id="hosting.E003",
        )


def _proxies() -> Iterator[CheckMessage]:
    for proxy in settings.TRUSTED_PROXIES:
        try:
            ip_network(proxy, strict=False)
        except ValueError:
            yield checks.Error(
                f"COURSEAPP_TRUSTED_PROXIES holds {proxy!r}, which is not an IP address or range.",
                hint="Separate entries with commas, such as 127.0.0.1,10.0.0.0/8.",
                id="hosting.E004",
            )


def _limits() -> Iterator[CheckMessage]:
    if settings.ADDRESS_LIMIT_FACTOR < 1:
        yield checks.Error(
            "COURSEAPP_ADDRESS_LIMIT_FACTOR is not a whole number from 1 to 99999.",
            hint="Use 5 to let five times as many requests come from one address.",
            id="hosting.E008",
        )


def _email() -> Iterator[CheckMessage]:
    if not settings.SMTP_URL:
        return
    if not environment.smtp(settings.SMTP_URL):
        yield checks.Error(
            "COURSEAPP_SMTP_URL is not the address of a mail server.",
            hint="Use smtp://USER:PASSWORD@HOST:587 or smtps://…, percent-encoding the password.",
            id="hosting.E005",
        )
    if "@" not in parseaddr(settings.DEFAULT_FROM_EMAIL)[1]:
        yield checks.Error(
            "COURSEAPP_EMAIL_FROM is not an e-mail address.",
            hint="Use course@example.org, or Course <course@example.org>.",
            id="hosting.E006",
        )
    if "*" in settings.ALLOWED_HOSTS:
        yield checks.Error(
            "The site answers to any host name, so a visitor could choose where reset links lead.",
            hint="Set COURSEAPP_PUBLIC_URL, and keep * out of COURSEAPP_ALLOWED_HOSTS.",
            id="hosting.E007",
        )


def _upstreams() -> Iterator[CheckMessage]:
    if len(upstreams.configured()) < len(settings.UPSTREAMS):
        # The entry is not quoted, because it may hold a key.
        yield checks.Error(
            "An upstream is not written as NAME=URL, or two have the same name.",
            hint="Use openai=https://api.openai.com, with no password or query in the URL.",
            id="hosting.E009",
        )
    if settings.UPSTREAM_TIMEOUT < 1:
        yield checks.Error(
            "COURSEAPP_UPSTREAM_TIMEOUT is not a whole number of seconds.", id="hosting.E010"
        )
