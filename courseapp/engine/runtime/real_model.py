"""An OpenAI-compatible endpoint that the operator has chosen, in place of the mock."""

import asyncio
from dataclasses import dataclass, field, replace

import httpx

from courseapp.engine import outbound
from courseapp.engine.inspection.error_messages.failures import match_failure
from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime.events import Failed, Refused, Replied, clip
from courseapp.engine.runtime.providers import ProviderEvent
from courseapp.engine.runtime.retries import OUT_OF_QUOTA
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.findings import Refusal
from courseapp.engine.wire.transcript import JSONObject, Request

DIALECT = DIALECTS["openai-chat"]
MAX_TOKENS = 2048
_MAX_BYTES = 200_000
_MAX_CALLS = 16
_PASSED_ON = ("messages", "tools", "tool_choice", "parallel_tool_calls")


@dataclass(frozen=True, kw_only=True)
class RealModel:
    url: str
    name: str
    key: str = field(default="", repr=False)
    timeout: float = 30
    reasoning_effort: str = ""

    def ask(self, request: Request) -> ProviderEvent:
        """Send the request. It can be edited by hand, so whatever sets the price is fixed here."""
        encoded = DIALECT.encode_request(replace(request, native={}, tools=[*request.functions]))
        body = {key: encoded[key] for key in _PASSED_ON if key in encoded} | {"model": self.name}
        if self.reasoning_effort:
            body["reasoning_effort"] = self.reasoning_effort
        limit = min(request.max_tokens or MAX_TOKENS, MAX_TOKENS)
        # A server that lacks the new name may ignore it in silence, as Ollama does. One that has
        # dropped the old name, as OpenAI's reasoning models have, says so.
        answer = self._send(body | {"max_tokens": limit})
        if isinstance(answer, Refused) and _asks_for_new_name(answer.refusal):
            return self._send(body | {"max_completion_tokens": limit})
        return answer

    def _send(self, body: JSONObject) -> ProviderEvent:
        try:
            status, retry_after, text = asyncio.run(self._post(jsontext.dump_bytes(body)))
        except (TimeoutError, httpx.ReadTimeout):
            return Failed(problem=f"The model did not answer within {self.timeout:g} s.")
        except (httpx.HTTPError, httpx.InvalidURL):
            return Failed(problem="The model’s server could not be reached.")
        text = outbound.redact(text, self.key, is_error=status != 200)
        return _reply(text) if status == 200 else _refusal(status, retry_after, text)

    async def _post(self, body: bytes) -> tuple[int, str, str]:
        headers = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        url, received = f"{self.url.rstrip('/')}/chat/completions", b""
        async with (
            # The client's own timeout restarts with each byte of a slow drip.
            asyncio.timeout(self.timeout),
            outbound.client(self.timeout) as client,
            client.stream("POST", url, content=body, headers=headers) as response,
        ):
            async for chunk in response.aiter_bytes():
                received += chunk
                if len(received) > _MAX_BYTES:
                    break
        retry_after = response.headers.get("Retry-After", "")
        return response.status_code, retry_after, received.decode(errors="replace")


def _asks_for_new_name(refusal: Refusal) -> bool:
    return refusal.status in (400, 422) and "max_completion_tokens" in refusal.message


def _reply(text: str) -> ProviderEvent:
    try:
        reply = DIALECT.decode_reply(jsontext.load(text))
    except ValueError as error:
        return Failed(problem=f"The model’s reply could not be read. {clip(str(error), 200)}")
    ids = [call.id for call in reply.message.calls]
    if not all(ids) or len(set(ids)) < len(ids):
        return Failed(problem="The model’s calls lack distinct ids, so they cannot be answered.")
    if len(ids) > _MAX_CALLS:
        return Failed(problem=f"The model made more than {_MAX_CALLS} calls at once.")
    return Replied(reply=reply)


def _refusal(status: int, retry_after: str, text: str) -> Refused:
    match jsontext.structure(text):
        # Providers quote part of a key that they reject.
        case _ if status in (401, 403):
            message = "The model’s server did not accept this site’s key."
        case {"error": {"message": str(said)}} | {"error": str(said)}:
            message = clip(said)
        case _:
            message = f"The model’s server answered with status {status}."
    seconds = int(retry_after) if retry_after.isdecimal() and len(retry_after) < 7 else None
    code = OUT_OF_QUOTA if OUT_OF_QUOTA in text else None
    refusal = Refusal(status=status, message=message, code=code, retry_after=seconds)
    failure = match_failure(text)
    return Refused(refusal=refusal, is_overflow=bool(failure and failure.id == "context-overflow"))
