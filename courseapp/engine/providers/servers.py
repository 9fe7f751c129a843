"""The servers that speak OpenAI's dialects, and how to tell which one a request is for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlsplit

from courseapp.engine.providers import DIALECTS
from courseapp.engine.providers.openai_chat.profile import CHAT
from courseapp.engine.providers.openai_responses.profile import RESPONSES
from courseapp.engine.providers.openai_shared import compatible
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.server import Server

# In the order in which a model's name is tried.
_SERVERS = (
    Server(
        id="openai",
        label="OpenAI",
        summary="The default, for both of its APIs (recorded).",
        profiles={"openai-chat": CHAT, "openai-responses": RESPONSES},
        hosts=("api.openai.com",),
    ),
    Server(
        id="mistral",
        label="Mistral",
        summary="Call ids are exactly nine letters or digits (reported). It takes tools without "
        "`type`, and `any` as a tool choice (recorded).",
        profiles={"openai-chat": compatible.MISTRAL},
        hosts=("mistral.ai",),
        models=re.compile(r"(?:mi|mini|magi|code|dev|pix)s?tral-[a-z0-9-]*(?:latest|\b2\d{3})$"),
    ),
    Server(
        id="deepseek",
        label="DeepSeek",
        summary="While it thinks, it wants `reasoning_content` back with each call (reported), "
        "and refuses to be forced (recorded).",
        profiles={
            "openai-chat": compatible.DEEPSEEK,
            "openai-responses": compatible.DEEPSEEK_RESPONSES,
        },
        hosts=("deepseek.com",),
        models=re.compile(r"deepseek-(?:chat|reasoner|(?:v4-)?(?:flash|pro))$"),
    ),
    Server(
        id="kimi",
        label="Kimi",
        summary="While it thinks, it wants `reasoning_content` back with each call, and a `$ref` "
        "must point into `$defs` (both reported).",
        profiles={"openai-chat": compatible.KIMI},
        hosts=("moonshot.ai", "moonshot.cn", "api.kimi.com"),
        models=re.compile(r"(?:kimi|moonshot-v1)-[a-z0-9.-]+$"),
    ),
    Server(
        id="gemini",
        label="Gemini's Chat endpoint",
        summary="From Gemini 3 on, it wants the signature in a call's `extra_content` back "
        "(reported).",
        profiles={"openai-chat": compatible.GEMINI_CHAT},
        hosts=("generativelanguage.googleapis.com", "aiplatform.googleapis.com"),
        models=re.compile(r"(?:models/)?gemini-[a-z0-9.-]+$"),
    ),
    Server(
        id="compatible",
        label="Other compatible servers",
        summary="OpenRouter, Groq, vLLM, Ollama and the like. They accept much that OpenAI "
        "refuses (recorded), so only a broken pair of call and result is an error.",
        profiles={"openai-chat": compatible.ANY_CHAT, "openai-responses": compatible.ANY_RESPONSES},
        hosts=(
            "openrouter.ai",
            "groq.com",
            "x.ai",
            "together.xyz",
            "fireworks.ai",
            "cerebras.ai",
            "router.huggingface.co",
            "githubcopilot.com",
            "venice.ai",
            "ollama.com",
        ),
        # A vendor's prefix, an Ollama tag, or a family that OpenAI's API does not serve.
        models=re.compile(
            r"(?!ft:|mock).+[/:]|llama|qwen|gemma|glm|grok|claude|phi-?\d|gpt-oss|mi[sx]tral|deepseek",
            re.IGNORECASE,
        ),
    ),
)
SERVERS: dict[str, Server] = {server.id: server for server in _SERVERS}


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
    """Return the server that a URL points to, or else the one that the model's name gives away."""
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
