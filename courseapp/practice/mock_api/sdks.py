"""How each provider's SDK is pointed at another server."""

from typing import NamedTuple

# By dialect id: the environment variable, and the start of a path that it must include.
_VARIABLES = {
    "openai-chat": ("OPENAI_BASE_URL", "/v1"),
    "openai-responses": ("OPENAI_BASE_URL", "/v1"),
    "anthropic": ("ANTHROPIC_BASE_URL", ""),
    "gemini": ("GOOGLE_GEMINI_BASE_URL", ""),
    "bedrock": ("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", ""),
}


class Setting(NamedTuple):
    variable: str
    url: str


def sdk_settings(base_url: str) -> dict[str, Setting]:
    return {id: Setting(variable, base_url + path) for id, (variable, path) in _VARIABLES.items()}
