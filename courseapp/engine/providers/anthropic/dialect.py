"""Anthropic Messages: its routes, its marks and its error envelope."""

import re
from collections.abc import Iterable, Iterator
from zlib import crc32

from courseapp.engine.providers.anthropic import stream
from courseapp.engine.providers.anthropic.codec import (
    CODEC,
    read_reply,
    read_request,
    write_reply,
    write_request,
)
from courseapp.engine.providers.anthropic.failures import FAILURES
from courseapp.engine.providers.anthropic.profile import ANTHROPIC
from courseapp.engine.wire.codec import clues
from courseapp.engine.wire.codec.sse import SSEDialect
from courseapp.engine.wire.dialect import BaseURLSetting, StreamEvent, TokenCounting
from courseapp.engine.wire.findings import Refusal
from courseapp.engine.wire.transcript import JSONObject, Reply, Request

_ERROR_TYPES = {
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    500: "api_error",
    502: "api_error",
    503: "overloaded_error",
    504: "timeout_error",
    529: "overloaded_error",
}


class Anthropic(SSEDialect):
    id = CODEC.dialect
    label = "Anthropic Messages"
    short_label = "Anthropic"
    call_id_prefix = "toolu_"
    history_key = "messages"
    stop_path = ("stop_reason",)
    profile = ANTHROPIC
    failures = FAILURES
    token_counting = TokenCounting(re.compile("/v1/messages/count_tokens"), "input_tokens")
    string_arguments = False
    flags_errors = True
    # No tokens at all warms the prompt cache.
    least_max_tokens = 0
    required_fields = ("model", "max_tokens")
    declined_fields = {"thread": "thread_unsupported_request"}
    settings = {"stop": ("stop_sequences",)}
    unread_fields = frozenset(
        {
            "allowed_callers",
            "cache_control",
            "caller",
            "citations",
            "defer_loading",
            "eager_input_streaming",
            "input_examples",
            "status",
            "toolset_name",
        }
    )
    request_headers = {"anthropic-version": "2023-06-01"}
    base_url_setting = BaseURLSetting("ANTHROPIC_BASE_URL")

    def url_path(self, model: str, *, stream: bool = False) -> str:
        return "/v1/messages"

    def evidence(self, body: JSONObject) -> dict[str, int]:
        blocks = clues.objects(clues.objects([body], "messages"), "content")
        # Mistral's thinking holds a list, and DeepSeek and Kimi have a `thinking` setting too.
        blocks = [block for block in blocks if not isinstance(block.get("thinking"), list)]
        thinking = clues.objects([body], "thinking")
        kinds = ("tool_use", "thinking", "redacted_thinking", "server_tool_use")
        own = ("stop_sequences", "anthropic_version")
        return {
            **clues.with_value(blocks, clues.HISTORY, "type", *kinds),
            **clues.with_value(blocks, clues.RESULT, "type", "tool_result"),
            **clues.with_key(blocks, clues.FIELD, "a block", "cache_control", "source"),
            **clues.with_value(blocks, clues.HINT, "type", "text"),
            **clues.with_key([body], clues.FIELD, "the body", *own),
            **clues.with_key(thinking, clues.FIELD, "`thinking`", "budget_tokens"),
            **clues.with_value(thinking, clues.FIELD, "type", "adaptive"),
            **clues.with_key([body], clues.HINT, "the body", "system", "max_tokens"),
            **clues.with_value(
                clues.objects([body], "tool_choice"), clues.TOOLS, "type", "auto", "any", "tool"
            ),
            **clues.with_key(clues.objects([body], "tools"), clues.TOOLS, "a tool", "input_schema"),
            **clues.model_named(body, "claude"),
        }

    def decode_request(self, body: object) -> Request:
        return read_request(CODEC.open(body))

    def encode_request(self, request: Request) -> JSONObject:
        return write_request(request)

    def decode_reply(self, body: object) -> Reply:
        return read_reply(CODEC.open(body))

    def encode_reply(self, reply: Reply, request: Request) -> JSONObject:
        return write_reply(reply)

    def encode_refusal(self, refusal: Refusal) -> tuple[JSONObject, dict[str, str]]:
        kind = _ERROR_TYPES.get(refusal.status, "invalid_request_error")
        request_id = f"req_{crc32(ascii(refusal.message).encode()):08x}"
        error: JSONObject = {"type": kind, "message": refusal.message}
        if refusal.code in self.declined_fields.values():
            error["details"] = {"error_code": refusal.code}
        envelope = {"type": "error", "error": error, "request_id": request_id}
        return envelope, {"request-id": request_id, **refusal.headers}

    def stream(self, reply: Reply, request: Request, *, seed: int = 0) -> Iterator[StreamEvent]:
        return stream.split(reply, request, seed)

    def error_event(self, events_sent: int) -> StreamEvent:
        return StreamEvent("error", self.encode_refusal(self.failures.overload)[0])

    def accumulate(self, events: Iterable[StreamEvent]) -> Reply:
        return stream.join(events)
