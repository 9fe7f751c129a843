"""Mistakes in the environment, reported by `courseapp check` and at every start."""

from collections.abc import Iterator
from ipaddress import ip_network
from typing import Any

from django.conf import settings
from django.core import checks
from django.core.checks import CheckMessage


def check_settings(**kwargs: Any) -> list[CheckMessage]:
    return [*_public_url(), *_secret_key(), *_proxies()]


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
