"""Gemini generateContent: its routes, its marks and its error envelope."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, get_args

from courseapp.engine.providers.gemini import stream
from courseapp.engine.providers.gemini.codec import CODEC, is_openapi, read_request, write_request
from courseapp.engine.providers.gemini.failures import FAILURES
from courseapp.engine.providers.gemini.profile import GEMINI
from courseapp.engine.providers.gemini.replies import read_reply, write_reply
from courseapp.engine.wire.codec import clues
from courseapp.engine.wire.codec.openapi import to_json_schema
from courseapp.engine.wire.codec.sse import SSEDialect
from courseapp.engine.wire.dialect import BaseURLSetting, Route, StreamEvent, TokenCounting
from courseapp.engine.wire.findings import Refusal
from courseapp.engine.wire.transcript import JSONObject, Reply, Request, Stop, Tool

_URL = re.compile(r"/v1(?:beta|alpha)?/models/(.+):(generateContent|streamGenerateContent)")
_RETRY_INFO = "type.googleapis.com/google.rpc.RetryInfo"
_STATUSES = {
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    502: "UNAVAILABLE",
    503: "UNAVAILABLE",
    504: "DEADLINE_EXCEEDED",
}


class Gemini(SSEDialect):
    id = CODEC.dialect
    label = "Gemini generateContent"
    short_label = "Gemini"
    call_id_prefix = ""
    history_key = "contents"
    stop_path = ("candidates", 0, "finishReason")
    tool_choice_path = ("toolConfig", "functionCallingConfig")
    profile = GEMINI
    failures = FAILURES
    token_counting = TokenCounting(
        re.compile("/v1(?:beta|alpha)?/models/.+:countTokens"),
        "totalTokens",
        request_path=("generateContentRequest",),
    )
    string_arguments = False
    flags_errors = True
    settings = {
        "temperature": ("generationConfig", "temperature"),
        "top_p": ("generationConfig", "topP"),
        "stop": ("generationConfig", "stopSequences"),
    }
    unread_fields = frozenset(
        {"behavior", "response", "responseJsonSchema", "scheduling", "willContinue"}
    )
    # It sends a call whole or not at all.
    withholds_calls_on = get_args(Stop)
    base_url_setting = BaseURLSetting("GOOGLE_GEMINI_BASE_URL")

    def url_path(self, model: str, *, stream: bool = False) -> str:
        method = "streamGenerateContent?alt=sse" if stream else "generateContent"
        return f"/v1/models/{model}:{method}"

    def route(self, path: str) -> Route | None:
        match = _URL.fullmatch(path)
        return match and Route(match[1], stream=match[2].startswith("stream"))

    def evidence(self, body: JSONObject) -> dict[str, int]:
        contents = clues.objects([body], "contents")
        return {
            **clues.with_key(contents, clues.HISTORY, "a turn", "parts"),
            **clues.with_value(contents, clues.HISTORY, "role", "model"),
        }

    def json_schema(self, tool: Tool) -> Any:
        return to_json_schema(tool.schema) if is_openapi(tool) else tool.schema

    def decode_request(self, body: object) -> Request:
        return read_request(CODEC.open(body))

    def encode_request(self, request: Request) -> JSONObject:
        return write_request(request)

    def decode_reply(self, body: object) -> Reply:
        return read_reply(CODEC.open(body))

    def encode_reply(self, reply: Reply, request: Request) -> JSONObject:
        return write_reply(reply)

    def encode_refusal(self, refusal: Refusal) -> tuple[JSONObject, dict[str, str]]:
        status = _STATUSES.get(refusal.status, "INVALID_ARGUMENT")
        error = {"code": refusal.status, "message": refusal.message, "status": status}
        if refusal.status == 429 and refusal.retry_after:
            error["details"] = [{"@type": _RETRY_INFO, "retryDelay": f"{refusal.retry_after}s"}]
        return {"error": error}, refusal.headers

    def stream(self, reply: Reply, request: Request, *, seed: int = 0) -> Iterator[StreamEvent]:
        return stream.split(reply, request, seed)

    def accumulate(self, events: Iterable[StreamEvent]) -> Reply:
        return stream.join(events)
