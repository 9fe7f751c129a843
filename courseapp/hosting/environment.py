"""Turning what an operator put in the environment into Django's settings."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

# This machine, as a Host header names it.
LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "[::1]")
_SQLITE = "django.db.backends.sqlite3"
_POSTGRESQL = "django.db.backends.postgresql"


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def items(name: str, default: str = "") -> list[str]:
    return text(name, default).replace(",", " ").split()


def whole_number(name: str, default: int) -> int:
    """Return the variable's number, or 0 if it is anything else, for a system check to report."""
    value = text(name, str(default))
    return int(value) if value.isdecimal() and len(value) < 6 else 0


def split_url(url: str, *schemes: str) -> SplitResult | None:
    """Return the URL's parts if it has one of these schemes, a host and a usable port."""
    try:
        parts = urlsplit(url)
        (parts.hostname or "").encode("idna")
        usable = parts.scheme in schemes and parts.hostname and parts.port != 0
    except ValueError:
        return None
    return parts if usable and not any(map(str.isspace, url)) else None


def host_and_origin(url: str) -> tuple[str, str] | None:
    """Return a site's address as a browser sends it in the Host and Origin headers."""
    parts = split_url(url, "http", "https")
    if not parts or parts.username or parts.path.strip("/") or parts.query or parts.fragment:
        return None
    name = str(parts.hostname)
    host = f"[{name}]" if ":" in name else name.encode("idna").decode()
    usual_port = 443 if parts.scheme == "https" else 80
    port = "" if parts.port in (None, usual_port) else f":{parts.port}"
    return host, f"{parts.scheme}://{host}{port}"


class SMTP(NamedTuple):
    host: str
    port: int
    user: str
    password: str
    implicit_tls: bool
    starttls: bool


def smtp(url: str) -> SMTP | None:
    if not (parts := split_url(url, "smtp", "smtps")):
        return None
    host, implicit_tls = str(parts.hostname), parts.scheme == "smtps"
    local = host in (name.strip("[]") for name in LOOPBACK_HOSTS)
    port = parts.port or (465 if implicit_tls else 25 if local else 587)
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    # A reset link is as good as a password, so it never crosses a network in the clear.
    return SMTP(host, port, user, password, implicit_tls, starttls=not (implicit_tls or local))


def database(url: str, data_dir: Path) -> dict[str, Any]:
    """Return Django's settings for the URL. A mistake raises, as no other database is safe."""
    config: dict[str, Any] = {"ENGINE": _SQLITE, "NAME": str(data_dir / "course.sqlite3")}
    if url:
        try:
            config = dict(dj_database_url.parse(url))
        except ValueError:
            config = {}
    if config.get("ENGINE") == _SQLITE:
        options = {
            # A deferred transaction that later writes fails at once instead of waiting.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        }
        return {**config, "CONN_MAX_AGE": None, "OPTIONS": options}
    if config.get("ENGINE") != _POSTGRESQL or not config["NAME"]:
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgres://USER:PASSWORD@HOST:5432/NAME, "
            "with any of @ / : # ? in the password percent-encoded."
        )
    if not find_spec("psycopg_pool"):
        raise ImproperlyConfigured(
            'DATABASE_URL needs the PostgreSQL driver. Install it with: pip install ".[postgres]"'
        )
    options = {
        # Without these, a database host that vanishes holds a request for many minutes.
        "connect_timeout": 5,
        "tcp_user_timeout": 15_000,
        "pool": {"min_size": 0, "max_size": 8, "timeout": 5, "reconnect_timeout": 1},
    }
    return {**config, "CONN_HEALTH_CHECKS": True, "OPTIONS": options | config.get("OPTIONS", {})}
