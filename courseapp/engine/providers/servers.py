"""The servers that speak OpenAI's dialects, and how to tell which one a request is for."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlsplit

from courseapp.engine.providers import DIALECTS
from courseapp.engine.providers.openai_shared import compatible
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.server import Server

SERVERS: dict[str, Server] = {server.id: server for server in compatible.SERVERS}


@dataclass(frozen=True, slots=True)
class ServerGuess:
    server: Server
    # Follows "from": "the host api.mistral.ai".
    reason: str


def endpoints() -> list[Dialect]:
    """Return each dialect as its own provider serves it, and then as each imitator does."""
    imitations = (
        DIALECTS[dialect].on(server)
        for server in SERVERS.values()
        for dialect, profile in server.profiles.items()
        if profile is not DIALECTS[dialect].profile
    )
    return [*DIALECTS.values(), *imitations]


def guess_server(
    dialect: Dialect, *, model: str | None = None, urls: Iterable[str] = ()
) -> ServerGuess | None:
    """The server that a URL points to, or else the one that the model's name gives away."""
    speakers = [server for server in SERVERS.values() if dialect.id in server.profiles]
    for host in map(_host, urls):
        for server in speakers:
            if any(f".{host}".endswith(f".{own}") for own in server.hosts):
                return ServerGuess(server, f"the host {host}")
    for server in speakers:
        if model and server.models and server.models.match(model[:200]):
            return ServerGuess(server, f"the model's name, {model:.80}")
    return None


def _host(url: str) -> str:
    try:
        return urlsplit(url if "//" in url else f"//{url}").hostname or ""
    except ValueError:
        return ""
