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
from courseapp.practice.traffic.models import Exchange
from courseapp.web.ui.exchanges import ShownExchange, read_exchanges, render_exchanges

_REQUESTS_A_PAGE = 10


@dataclass
class Conversation:
    # Oldest first, and without their bodies.
    entries: list[Exchange]

    @property
    def id(self) -> str:
        return self.entries[0].conversation

    @property
    def title(self) -> str:
        return self.entries[0].title

    @property
    def latest(self) -> Exchange:
        return self.entries[-1]

    @property
    def dialect_label(self) -> str:
        return DIALECTS[self.latest.dialect].short_label

    @property
    def failures(self) -> int:
        return sum(not each.answered for each in self.entries)

    @property
    def totals(self) -> dict[str, int]:
        kinds = ("input_tokens", "cached_tokens", "output_tokens")
        return {kind: sum(getattr(each, kind) for each in self.entries) for kind in kinds}


class OpenConversation:
    """One page of a conversation's requests: the last, unless another is asked for."""

    def __init__(self, conversation: Conversation, page: str | None) -> None:
        self.conversation = conversation
        self.page = Paginator(conversation.entries, _REQUESTS_A_PAGE, orphans=4).get_page(
            page or -1
        )
        self._entries = list(Exchange.objects.filter(pk__in=[each.pk for each in self.page]))
        captures = [each.capture for each in self._entries]
        self._shown = read_exchanges(captures, self.page.start_index())

    @property
    def parts(self) -> list[Page[Exchange]]:
        return list(self.page.paginator)

    @property
    def rows(self) -> list[tuple[Exchange, ShownExchange]]:
        return list(zip(self._entries, self._shown, strict=True))

    @property
    def tool_names(self) -> list[str]:
        requests = filter(None, (each.request for each in self._shown))
        return list({tool.name: 0 for request in requests for tool in request.functions})[:50]

    def drawing(self) -> SafeString:
        return render_exchanges(self._shown, id=f"seq-{self.conversation.id}-{self.page.number}")


def list_conversations(learner_id: int) -> list[Conversation]:
    """The one with the latest request comes first."""
    grouped: dict[str, Conversation] = {}
    for entry in journal.entries(learner_id).defer("prefixes", *journal.BODIES):
        grouped.setdefault(entry.conversation, Conversation([])).entries.append(entry)
    return sorted(grouped.values(), key=lambda each: -each.latest.pk)


def as_download(entries: Iterable[Exchange]) -> dict[str, Any]:
    listed = [
        {
            "conversation": each.conversation,
            "received_at": each.received_at,
            "dialect": each.dialect,
            "path": each.path,
            "streamed": each.streamed,
            "scripted": each.scripted,
            "request": _json_or_text(each.request),
            "status": each.status,
            "response": _json_or_text(each.response),
        }
        for each in entries
    ]
    return {"exchanges": listed}


def _json_or_text(text: str) -> Any:
    with suppress(jsontext.JSONTextError):
        return jsontext.load(text)
    return text or None
