"""The requests that a worker recorded, as the page sends them to be drawn."""

import re
from typing import Annotated

from pydantic import Base64Bytes, BaseModel, Field, TypeAdapter, ValidationError

from courseapp.engine.mock.api.captures import Capture, capture

# static/js/runner/output.js keeps within both.
MAX_EXCHANGES = 25
LARGEST_BODY = 1_000_000
_BASE_URL = re.compile(r"^/(?:mock|(?:labs|traffic)/api/[^/]*)")


class _Exchange(BaseModel):
    path: str
    request: Base64Bytes
    status: int = Field(ge=100, le=599)
    response: Base64Bytes


_EXCHANGES: TypeAdapter[list[_Exchange]] = TypeAdapter(
    Annotated[list[_Exchange], Field(min_length=1, max_length=MAX_EXCHANGES)]
)


def read_captures(body: bytes) -> list[Capture]:
    """Return a capture for each exchange. Raises `ValueError` for anything but such a list."""
    if len(body) > LARGEST_BODY:
        raise ValueError(f"At most {LARGEST_BODY // 1000} kB of requests can be drawn.")
    try:
        exchanges = _EXCHANGES.validate_json(body)
    except ValidationError:
        raise ValueError(f"Send a JSON list of 1 to {MAX_EXCHANGES} exchanges.") from None
    return [
        capture(_BASE_URL.sub("", each.path), each.request, each.status, each.response)
        for each in exchanges
    ]
