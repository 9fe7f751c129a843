"""The HTTP client for the servers that the operator has named."""

import json
import re
import ssl
from functools import cache

import httpx

_LONG_KEY_LENGTH, _MIN_SECRET_LENGTH = 16, 6
_CONNECT_SECONDS = 10


def client(timeout: float) -> httpx.AsyncClient:
    """Return a client for one exchange, so that no cookie passes from one visitor to another.

    It follows no redirect, which would carry a key to an address that nobody chose.
    """
    return httpx.AsyncClient(
        timeout=httpx.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
        verify=_tls_context(),
        follow_redirects=False,
    )


def redact(text: str, key: str, *, is_error: bool) -> str:
    """Replace the key wherever the text quotes it, plainly or as a JSON string would.

    A short key can occur by chance, so it is replaced only in an error, where it stands alone.
    A word such as "ollama", which local servers take, is no secret and is never replaced.
    """
    escaped = json.dumps(key)[1:-1]
    quoted = "|".join(map(re.escape, (key, escaped, escaped.replace("/", r"\/"))))
    if len(key) >= _LONG_KEY_LENGTH:
        return re.sub(quoted, "[key]", text)
    if is_error and len(key) >= _MIN_SECRET_LENGTH and not key.isalpha():
        return re.sub(rf"(?<!\w)(?:{quoted})(?!\w)", "[key]", text)
    return text


@cache
def _tls_context() -> ssl.SSLContext:
    # The system's certificates, which hold a campus's own. Loading them takes tens of milliseconds.
    return ssl.create_default_context()
