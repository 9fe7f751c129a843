"""The journal as the page shows it, and as it is downloaded."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page, Paginator
from django.utils.safestring import SafeString

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire import jsontext
from courseapp.practice.traffic import journal
from courseapp.practice.traffic.models import TOKEN_KINDS, JournalEntry
from courseapp.web.ui.exchanges import ShownExchange, read_exchanges, render_exchanges

_REQUESTS_A_PAGE = 10


@dataclass
class Conversation:
    # Oldest first, and without their bodies.
    entries: list[JournalEntry]

    @property
    def id(self) -> str:
        return self.entries[0].conversation

    @property
    def title(self) -> str:
        return self.entries[0].title

    @property
    def latest(self) -> JournalEntry:
        return self.entries[-1]

    @property
    def dialect_label(self) -> str:
        return DIALECTS[self.latest.dialect].short_label

    @property
    def failures(self) -> int:
        return sum(not entry.answered for entry in self.entries)

    @property
    def totals(self) -> dict[str, int]:
        return {kind: sum(getattr(entry, kind) for entry in self.entries) for kind in TOKEN_KINDS}


class OpenConversation:
    """One page of a conversation's requests: the last, unless another is asked for."""

    def __init__(self, conversation: Conversation, page: str | None) -> None:
        self.conversation = conversation
        self.page = Paginator(conversation.entries, _REQUESTS_A_PAGE, orphans=4).get_page(
            page or -1
        )
        self._entries = list(JournalEntry.objects.filter(pk__in=[entry.pk for entry in self.page]))
        captures = [entry.capture for entry in self._entries]
        self._shown = read_exchanges(captures, self.page.start_index())

    @property
    def parts(self) -> list[Page[JournalEntry]]:
        return list(self.page.paginator)

    @property
    def rows(self) -> list[tuple[JournalEntry, ShownExchange]]:
        return list(zip(self._entries, self._shown, strict=True))

    @property
    def has_model_requests(self) -> bool:
        return any(shown.request for shown in self._shown)

    @property
    def tool_names(self) -> list[str]:
        requests = filter(None, (shown.request for shown in self._shown))
        return list({tool.name: 0 for request in requests for tool in request.functions})[:50]

    def drawing(self) -> SafeString:
        return render_exchanges(self._shown, id=f"seq-{self.conversation.id}-{self.page.number}")


def list_conversations(learner_id: int) -> list[Conversation]:
    """Group the journal by conversation, with the most recently active first."""
    grouped: dict[str, Conversation] = {}
    for entry in journal.entries(learner_id).defer("prefixes", *journal.BODIES):
        grouped.setdefault(entry.conversation, Conversation([])).entries.append(entry)
    return sorted(grouped.values(), key=lambda conversation: -conversation.latest.pk)


def as_download(entries: Iterable[JournalEntry]) -> dict[str, Any]:
    listed = [
        {
            "conversation": entry.conversation,
            "received_at": entry.received_at,
            "dialect": entry.dialect,
            "path": entry.path,
            "upstream": entry.upstream or None,
            "streamed": entry.streamed,
            "scripted": entry.scripted,
            "request": _json_or_text(entry.request),
            "status": entry.status,
            "response": _json_or_text(entry.response),
        }
        for entry in entries
    ]
    return {"exchanges": listed}


def _json_or_text(text: str) -> Any:
    with suppress(jsontext.JSONTextError):
        return jsontext.load(text)
    return text or None
