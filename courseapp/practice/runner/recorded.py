"""The requests that a worker recorded, as the page sends them to be drawn."""

import re
from typing import Annotated

from pydantic import Base64Bytes, BaseModel, Field, TypeAdapter, ValidationError

from courseapp.engine.mock.api.captures import Capture, capture

# static/js/runner/output.js keeps within both.
MAX_EXCHANGES = 25
MAX_BODY_BYTES = 1_000_000
_BASE_URL = re.compile(r"^/(?:mock|(?:labs|traffic)/api/[^/]*)")


class _RecordedRequest(BaseModel):
    path: str
    request: Base64Bytes
    status: int = Field(ge=100, le=599)
    response: Base64Bytes


_RECORDING: TypeAdapter[list[_RecordedRequest]] = TypeAdapter(
    Annotated[list[_RecordedRequest], Field(min_length=1, max_length=MAX_EXCHANGES)]
)


def read_captures(body: bytes) -> list[Capture]:
    """Return a capture for each exchange. Raises `ValueError` for anything but such a list."""
    if len(body) > MAX_BODY_BYTES:
        raise ValueError(f"At most {MAX_BODY_BYTES // 1000} kB of requests can be drawn.")
    try:
        exchanges = _RECORDING.validate_json(body)
    except ValidationError:
        raise ValueError(f"Send a JSON list of 1 to {MAX_EXCHANGES} exchanges.") from None
    return [
        capture(_BASE_URL.sub("", sent.path), sent.request, sent.status, sent.response)
        for sent in exchanges
    ]


def request_number(captured: Capture) -> int:
    """Return its place in its conversation, which an earlier snippet may have begun."""
    request = captured.read_request()
    return 1 + sum(message.role == "assistant" for message in request.messages) if request else 1
