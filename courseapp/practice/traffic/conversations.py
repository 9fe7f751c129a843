"""Which conversation a request belongs to. No header says, so its messages have to."""

import secrets
from collections.abc import Sequence

from courseapp.engine.mock.api.captures import storable
from courseapp.engine.wire.transcript import Request
from courseapp.practice.traffic.models import JournalEntry, reply_digest

UNREAD, COUNTS = "Requests that could not be read", "Token counts"


def title_of(request: Request) -> str:
    asked = (message.text for message in request.messages if message.role == "user")
    opening = next(filter(str.strip, asked), "No question")
    return storable(" ".join(opening[:400].split()), 100)


def find_conversation(
    new: JournalEntry, request: Request | None, earlier: Sequence[JournalEntry]
) -> str:
    """Return the id of the conversation that `new` continues, or a new id."""
    newest_first = [
        entry
        for entry in reversed(earlier)
        if (entry.dialect, entry.upstream) == (new.dialect, new.upstream)
    ]
    alike = [entry for entry in newest_first if entry.title == new.title]
    if request is None:
        found = alike
    elif any(message.role == "assistant" or message.results for message in request.messages):
        # By the latest reply that it repeats, or failing that by how it opens.
        echoed = [
            reply_digest(message)
            for message in request.messages[-8:]
            if message.role == "assistant"
        ]
        found = [
            entry
            for candidates in (alike, newest_first)
            for digest in reversed(echoed)
            for entry in candidates
            if entry.reply_digest == digest
        ] or alike
    else:
        # It opens a conversation, unless it is a retry.
        found = [
            entry for entry in alike[:1] if entry.prefixes == new.prefixes and not entry.answered
        ]
    return found[0].conversation if found else secrets.token_hex(6)
