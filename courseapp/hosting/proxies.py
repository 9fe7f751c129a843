"""Finding the visitor's address behind a reverse proxy."""

import logging
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponseBase

from courseapp.web.http import Handler

logger = logging.getLogger(__name__)


def client_address(get_response: Handler) -> Handler:
    """Make REMOTE_ADDR the last address in the chain that is not one of our own proxies.

    Each proxy appends the address that it heard from, so anything further left is whatever
    the visitor chose to send.
    """
    if not settings.PUBLIC_URL:
        raise MiddlewareNotUsed
    proxies = [ip_network(proxy, strict=False) for proxy in settings.TRUSTED_PROXIES]

    def middleware(request: HttpRequest) -> HttpResponseBase:
        peer = client = _parse(request.META.get("REMOTE_ADDR", ""))
        chain = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
        for earlier in map(_parse, reversed(chain)):
            if not (client and earlier):
                break
            if not any(client in network for network in proxies):
                if client == peer and client.is_private:
                    _warn_once()
                break
            client = earlier
        if client:
            request.META["REMOTE_ADDR"] = str(client)
        return get_response(request)

    return middleware


def visitor_network(request: HttpRequest) -> str:
    """Return the address that limits count. For IPv6 it is the /64, which one subscriber has."""
    address = _parse(request.META.get("REMOTE_ADDR", ""))
    if isinstance(address, IPv6Address):
        address = IPv6Address(int(address) >> 64 << 64)
    return str(address or "0.0.0.0")


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    text = text.strip()
    # Some proxies add the port.
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


@cache
def _warn_once() -> None:
    logger.warning(
        "X-Forwarded-For came from a private address that is not in COURSEAPP_TRUSTED_PROXIES. "
        "If that is your proxy, add it, or all visitors share one rate limit."
    )
