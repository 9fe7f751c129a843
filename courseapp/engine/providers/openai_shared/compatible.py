"""OpenAI and the servers that imitate it."""

import re

from courseapp.engine.providers.openai_chat.profile import CHAT
from courseapp.engine.providers.openai_responses.profile import RESPONSES
from courseapp.engine.wire.server import Server

_BOTH = {"openai-chat": CHAT, "openai-responses": RESPONSES}
_CHAT = {"openai-chat": CHAT}
SERVERS = (
    Server(id="openai", label="OpenAI", profiles=_BOTH, hosts=("api.openai.com",)),
    Server(
        id="mistral",
        label="Mistral",
        profiles=_CHAT,
        hosts=("mistral.ai",),
        models=re.compile("mistral-"),
    ),
    Server(
        id="deepseek",
        label="DeepSeek",
        profiles=_BOTH,
        hosts=("deepseek.com",),
        models=re.compile("deepseek-"),
    ),
    Server(
        id="kimi", label="Kimi", profiles=_CHAT, hosts=("moonshot.ai",), models=re.compile("kimi-")
    ),
    Server(
        id="gemini",
        label="Gemini's Chat endpoint",
        profiles=_CHAT,
        hosts=("googleapis.com",),
        models=re.compile("gemini-"),
    ),
    Server(id="compatible", label="Another compatible server", profiles=_BOTH),
)
