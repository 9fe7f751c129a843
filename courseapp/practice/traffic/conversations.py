"""Which conversation a request belongs to. No header says, so its messages have to."""

import json
import secrets
from collections.abc import Sequence
from hashlib import blake2s

from courseapp.engine.mock.api.captures import storable
from courseapp.engine.wire.transcript import Message, Request
from courseapp.practice.traffic.models import Exchange

UNREAD, COUNTS = "Requests that could not be read", "Token counts"


def title_of(request: Request) -> str:
    asked = (each.text for each in request.messages if each.role == "user")
    opening = next(filter(str.strip, asked), "No question")
    return storable(" ".join(opening[:400].split()), 100)


def reply_digest(message: Message) -> str:
    """A digest of how a model's message ends. It leaves ids out, since some clients drop them."""
    calls = message.calls
    said = [calls[-1].name, calls[-1].args] if calls else message.text.strip()
    return blake2s(json.dumps(said, sort_keys=True).encode(), digest_size=8).hexdigest()


def find_conversation(new: Exchange, request: Request | None, earlier: Sequence[Exchange]) -> str:
    """The conversation that `new` continues, or a fresh one. `earlier` is oldest first."""
    newest_first = [each for each in reversed(earlier) if each.dialect == new.dialect]
    alike = [each for each in newest_first if each.title == new.title]
    if request is None:
        found = alike
    elif any(each.role == "assistant" or each.results for each in request.messages):
        # By the latest reply that it repeats, or failing that by how it opens.
        echoed = [reply_digest(each) for each in request.messages[-8:] if each.role == "assistant"]
        found = [
            each
            for candidates in (alike, newest_first)
            for digest in reversed(echoed)
            for each in candidates
            if each.reply_digest == digest
        ] or alike
    else:
        # It opens a conversation, unless it is a retry.
        found = [each for each in alike[:1] if each.prefixes == new.prefixes and not each.answered]
    return found[0].conversation if found else secrets.token_hex(6)
