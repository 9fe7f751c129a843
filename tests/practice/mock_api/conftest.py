import os

import pytest


@pytest.fixture(autouse=True)
def _no_ambient_providers(monkeypatch):
    """The SDKs read keys, profiles, proxies and tracing from the environment. Tests stay local."""
    prefixes = ("OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "AWS_", "LANGSMITH_", "LANGCHAIN_")
    for name in list(os.environ):
        if name.startswith(prefixes) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", os.devnull)
