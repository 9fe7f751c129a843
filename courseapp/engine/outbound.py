"""The HTTP client for the servers that the operator has named."""

import json
import re
import ssl
from functools import cache
from urllib.parse import quote

import httpx

_LONG_KEY_LENGTH, _MEDIUM_KEY_LENGTH, _MIN_SECRET_LENGTH = 16, 8, 6
_MIN_PIECE_LENGTH, _MAX_PIECES = 12, 20
_REDACTED = "[key]"
# A noncharacter, which marks where a piece of the key was until the word around it is replaced.
_PIECE = "\uffff"
# An escape is matched by itself, so that replacing the word after it leaves JSON valid.
_WORD = re.compile(rf"\\u\w{{4}}|\\.|(?:[\w+/%*…•{_PIECE}-]|\.{{2,}})+")
_MASK = re.compile(r"[*…•]+|\.{2,}|[xX]{4,}")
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
    """Replace the key wherever the text, which may be JSON, quotes it whole, in part or masked.

    A short key can occur by chance, so it is replaced only where it stands alone, and the shortest
    only in an error. A word such as "ollama", which local servers take, is never replaced.
    """
    escaped = json.dumps(key)[1:-1]
    forms = (key, escaped, escaped.replace("/", r"\/"), quote(key, safe=""))
    # Whether it is unlikely to occur by chance, for each of two reasons.
    is_word = key.replace("-", "").isalpha()
    signs = (len(key) >= _MEDIUM_KEY_LENGTH, len(key) >= _MIN_SECRET_LENGTH and not is_word)
    if len(key) >= _LONG_KEY_LENGTH:
        for form in forms:
            text = text.replace(form, _REDACTED)
        size = max(_MIN_PIECE_LENGTH, len(key) // _MAX_PIECES)
        for start in (*range(0, len(key) - size, size), len(key) - size):
            text = text.replace(key[start : start + size], _PIECE)
    elif all(signs) or (is_error and any(signs)):
        quoted = "|".join(map(re.escape, forms))
        text = re.sub(rf"(?:(?<!\w)|(?<=\\[nrt]))(?:{quoted})(?!\w)", _REDACTED, text)
    may_be_masked = is_error and any(signs)

    def hide(word: re.Match[str]) -> str:
        is_key = _PIECE in word[0] or (may_be_masked and _shows_an_end(word[0], key))
        return _REDACTED if is_key else word[0]

    return _WORD.sub(hide, text) if may_be_masked or _PIECE in text else text


def _shows_an_end(word: str, key: str) -> bool:
    """Say whether the word is the key with all but its start or its end left out."""
    parts = _MASK.split(word)
    if len(parts) == 1 and (word.isalpha() or len(word) < 4):
        return False
    return any(len(part) > 2 and part in (key[: len(part)], key[-len(part) :]) for part in parts)


@cache
def _tls_context() -> ssl.SSLContext:
    # The system's certificates, which hold a campus's own. Loading them takes tens of milliseconds.
    return ssl.create_default_context()
