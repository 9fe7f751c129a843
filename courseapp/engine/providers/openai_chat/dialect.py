"""OpenAI Chat Completions: its routes, its marks and its error envelope."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from courseapp.engine.providers.openai_chat import stream
from courseapp.engine.providers.openai_chat.codec import (
    CODEC,
    SIGNED,
    THOUGHT,
    carried,
    read_reply,
    read_request,
    write_reply,
    write_request,
)
from courseapp.engine.providers.openai_chat.failures import FAILURES
from courseapp.engine.providers.openai_chat.profile import CHAT
from courseapp.engine.providers.openai_shared import dialect as openai
from courseapp.engine.wire.codec import clues
from courseapp.engine.wire.codec.sse import DONE
from courseapp.engine.wire.dialect import StreamEvent
from courseapp.engine.wire.transcript import Call, JSONObject, Reasoning, Reply, Request

_RESULT_ROLES = ("tool", "function")


class OpenAIChat(openai.OpenAIDialect):
    id = CODEC.dialect
    label = "OpenAI Chat Completions"
    short_label = "Chat"
    history_key = "messages"
    stop_path = ("choices", 0, "finish_reason")
    profile = CHAT
    failures = FAILURES
    settings = {"temperature": ("temperature",), "top_p": ("top_p",), "stop": ("stop",)}
    unread_fields = frozenset({"audio", "name", "prompt_cache_breakpoint", "refusal"})

    def url_path(self, model: str, *, stream: bool = False) -> str:
        return "/v1/chat/completions"

    def evidence(self, body: JSONObject) -> dict[str, int]:
        messages = clues.objects([body], "messages")
        parts = clues.objects(messages, "content")
        calls = clues.objects(messages, "tool_calls")
        results = [m for m in messages if m.get("role") in _RESULT_ROLES or "tool_call_id" in m]
        own = ("max_completion_tokens", "parallel_tool_calls", "reasoning_effort", "stream_options")
        return {
            **clues.with_key(calls, clues.HISTORY, "an item of `tool_calls`", "function"),
            **clues.with_key(messages, clues.FIELD, "a message", "tool_calls"),
            **clues.with_key(results, clues.RESULT, "a result's message", "role"),
            **clues.with_value(messages, clues.HINT, "role", "system", "developer"),
            **clues.with_value(parts, clues.FIELD, "type", "image_url"),
            **clues.with_value(parts, clues.HINT, "type", "text"),
            **clues.with_key([body], clues.HINT, "the body", "max_tokens"),
            **clues.with_key([body], clues.FIELD, "the body", *own),
            **clues.with_value([body], clues.HINT, "tool_choice", "auto", "required", "none"),
            **clues.with_key(
                clues.objects([body], "tool_choice"), clues.HINT, "a choice", "function"
            ),
            **clues.with_key(clues.objects([body], "tools"), clues.TOOLS, "a tool", "function"),
            # Anthropic's API requires a limit, and Bedrock's takes the model in the URL.
            **clues.with_key(
                [body] if "max_tokens" not in body else [], clues.HINT, "the body", "model"
            ),
            **clues.model_named(body, *openai.MODEL_PREFIXES),
        }

    def decode_request(self, body: object) -> Request:
        return read_request(CODEC.open(body))

    def encode_request(self, request: Request) -> JSONObject:
        return write_request(request)

    def decode_reply(self, body: object) -> Reply:
        return read_reply(CODEC.open(body))

    def encode_reply(self, reply: Reply, request: Request) -> JSONObject:
        return write_reply(self._with_state(reply))

    def stream(self, reply: Reply, request: Request, *, seed: int = 0) -> Iterator[StreamEvent]:
        return stream.split(self._with_state(reply), request, seed)

    def accumulate(self, events: Iterable[StreamEvent]) -> Reply:
        return stream.join(events)

    def frame(self, events: Iterable[StreamEvent]) -> Iterator[bytes]:
        yield from super().frame(events)
        yield b"data: %s\n\n" % DONE

    def _with_state(self, reply: Reply) -> Reply:
        """Return the reply with its reasoning state marked for the field that the server uses."""
        parts = list(reply.message.parts)
        state = parts[0] if parts else None
        if self.server is None or not isinstance(state, Reasoning) or CODEC.decoded(state):
            return reply
        if self.profile.reasoning_on == "every-message":
            parts[0] = carried(replace(state, native={}), THOUGHT)
        elif first := next((n for n, part in enumerate(parts) if isinstance(part, Call)), None):
            parts[:first] = [*parts[1:first], carried(replace(state, native={}), SIGNED)]
        return replace(reply, message=replace(reply.message, parts=parts))
