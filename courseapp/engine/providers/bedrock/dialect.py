"""Amazon Bedrock Converse: its routes, its marks and its error envelope."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from courseapp.engine.providers.bedrock import stream
from courseapp.engine.providers.bedrock.codec import (
    CODEC,
    read_reply,
    read_request,
    write_reply,
    write_request,
)
from courseapp.engine.providers.bedrock.failures import FAILURES
from courseapp.engine.providers.bedrock.profile import BEDROCK
from courseapp.engine.wire.codec import clues, eventstream
from courseapp.engine.wire.dialect import BaseURLSetting, Dialect, Route, StreamEvent, TokenCounting
from courseapp.engine.wire.findings import Refusal
from courseapp.engine.wire.transcript import JSONObject, Reply, Request

_URL = re.compile(r"/model/(.+)/converse(-stream)?")
_EXCEPTIONS = {
    403: "AccessDeniedException",
    404: "ResourceNotFoundException",
    429: "ThrottlingException",
    500: "InternalServerException",
    502: "ServiceUnavailableException",
    503: "ServiceUnavailableException",
    504: "ModelTimeoutException",
}


class Bedrock(Dialect):
    id = CODEC.dialect
    label = "Bedrock Converse"
    short_label = "Bedrock"
    call_id_prefix = "tooluse_"
    history_key = "messages"
    stop_path = ("stopReason",)
    tool_choice_path = ("toolConfig", "toolChoice")
    profile = BEDROCK
    failures = FAILURES
    token_counting = TokenCounting(
        re.compile("/model/.+/count-tokens"), "inputTokens", request_path=("input", "converse")
    )
    string_arguments = False
    flags_errors = True
    stream_content_type = eventstream.CONTENT_TYPE
    settings = {
        "temperature": ("inferenceConfig", "temperature"),
        "top_p": ("inferenceConfig", "topP"),
        "stop": ("inferenceConfig", "stopSequences"),
    }
    withholds_calls_on = ("bad-call",)
    base_url_setting = BaseURLSetting("AWS_ENDPOINT_URL_BEDROCK_RUNTIME")

    def url_path(self, model: str, *, stream: bool = False) -> str:
        return f"/model/{quote(model, safe='')}/converse{'-stream' if stream else ''}"

    def route(self, path: str) -> Route | None:
        match = _URL.fullmatch(path)
        return match and Route(match[1], stream=bool(match[2]))

    def evidence(self, body: JSONObject) -> dict[str, int]:
        blocks = clues.objects(clues.objects([body], "messages"), "content")
        untyped = [block for block in blocks if "type" not in block]
        kinds = ("text", "toolUse", "reasoningContent")
        own = ("modelId", "toolConfig", "inferenceConfig", "additionalModelRequestFields")
        return {
            **clues.with_key(untyped, clues.HISTORY, "a block that has no type", *kinds),
            **clues.with_key(untyped, clues.RESULT, "a block that has no type", "toolResult"),
            **clues.with_key([body], clues.FIELD, "the body", *own),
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
        exception = _EXCEPTIONS.get(refusal.status, "ValidationException")
        return {"message": refusal.message}, {"x-amzn-ErrorType": exception, **refusal.headers}

    def stream(self, reply: Reply, request: Request, *, seed: int = 0) -> Iterator[StreamEvent]:
        return stream.split(reply, request, seed)

    def error_event(self, events_sent: int) -> StreamEvent:
        message = self.failures.server_error.message
        return StreamEvent("modelStreamErrorException", {"message": message})

    def accumulate(self, events: Iterable[StreamEvent]) -> Reply:
        return stream.join(events)

    def frame(self, events: Iterable[StreamEvent]) -> Iterator[bytes]:
        return map(eventstream.frame, events)

    def unframe(self, chunks: Iterable[bytes]) -> Iterator[StreamEvent]:
        return eventstream.unframe(chunks)
