"""Signatures on reasoning state, which the mock can check without remembering them.

They hold only letters and digits, so they are valid base64 in both of its alphabets. They are
checksums that catch accidents, and protect no secret.
"""

from hashlib import blake2s

from courseapp.engine.wire.transcript import Reasoning

# A mark at each end, so that one is recognised whichever end was damaged.
_HEAD, _TAIL = "bW9jay1z", "c2lnbmVk"


def sign(nonce: str, text: str) -> str:
    body = _digest(nonce) + _digest(text)
    return f"{_HEAD}{body}{_digest(body)}{_TAIL}"


def is_altered(part: Reasoning) -> bool:
    """Whether the mock issued this state and it has changed. Anyone else's is opaque."""
    signature = part.signature or ""
    if not (signature.startswith(_HEAD) or signature.endswith(_TAIL)):
        return False
    body = signature[len(_HEAD) :][:16]
    if signature != f"{_HEAD}{body}{_digest(body)}{_TAIL}":
        return True
    # Some dialects carry the signature without its text.
    return bool(part.text) and _digest(part.text) != body[8:]


def _digest(text: str) -> str:
    return blake2s(text.encode(errors="replace"), digest_size=4).hexdigest()
