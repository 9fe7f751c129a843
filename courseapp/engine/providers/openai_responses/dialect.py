"""OpenAI Responses: its routes, its marks and its error envelope."""

import re
from collections.abc import Iterable, Iterator

from courseapp.engine.providers.openai_responses import stream
from courseapp.engine.providers.openai_responses.codec import (
    CODEC,
    read_reply,
    read_request,
    write_reply,
    write_request,
)
from courseapp.engine.providers.openai_responses.failures import FAILURES
from courseapp.engine.providers.openai_responses.profile import RESPONSES
from courseapp.engine.providers.openai_shared import dialect as openai
from courseapp.engine.wire.codec import clues
from courseapp.engine.wire.codec.sse import typed_event
from courseapp.engine.wire.dialect import StreamEvent, TokenCounting
from courseapp.engine.wire.transcript import JSONObject, Reply, Request

_ITEM_TYPES = (
    "function_call",
    "function_call_output",
    "custom_tool_call",
    "reasoning",
    "item_reference",
)


class OpenAIResponses(openai.OpenAIDialect):
    id = CODEC.dialect
    label = "OpenAI Responses"
    short_label = "Responses"
    history_key = "input"
    stop_path = ("status",)
    profile = RESPONSES
    failures = FAILURES
    token_counting = TokenCounting(
        re.compile("/v1/responses/input_tokens"),
        "input_tokens",
        beside={"object": "response.input_tokens"},
    )
    keeps_history = True
    settings = {"temperature": ("temperature",), "top_p": ("top_p",)}
    unread_fields = frozenset(
        {
            "allowed_callers",
            "async",
            "caller",
            "defer_loading",
            "id",
            "name",
            "namespace",
            "output_schema",
            "prompt_cache_breakpoint",
            "status",
        }
    )

    def url_path(self, model: str, *, stream: bool = False) -> str:
        return "/v1/responses"

    def evidence(self, body: JSONObject) -> dict[str, int]:
        items = clues.objects([body], "input")
        parts = clues.objects(items, "content")
        own = ("instructions", "previous_response_id", "conversation", "max_output_tokens")
        return {
            **clues.with_value(items, clues.HISTORY, "type", *_ITEM_TYPES),
            **clues.with_value(items, clues.HINT, "type", "message"),
            **clues.with_value(items, clues.HINT, "role", "system", "developer"),
            **clues.with_value(parts, clues.HISTORY, "type", "input_text", "output_text"),
            **clues.with_key([body], clues.FIELD, "the body", *own),
        }

    def decode_request(self, body: object) -> Request:
        return read_request(CODEC.open(body))

    def encode_request(self, request: Request) -> JSONObject:
        return write_request(request)

    def decode_reply(self, body: object) -> Reply:
        return read_reply(CODEC.open(body))

    def encode_reply(self, reply: Reply, request: Request) -> JSONObject:
        return write_reply(reply, request)

    def stream(self, reply: Reply, request: Request, *, seed: int = 0) -> Iterator[StreamEvent]:
        return stream.split(reply, request, seed)

    def error_event(self, events_sent: int) -> StreamEvent:
        """Return a flat `error` event, which OpenAI's SDK yields and does not raise."""
        message = self.failures.server_error.message
        return typed_event(
            "error", sequence_number=events_sent, code="server_error", message=message, param=None
        )

    def accumulate(self, events: Iterable[StreamEvent]) -> Reply:
        return stream.join(events)
