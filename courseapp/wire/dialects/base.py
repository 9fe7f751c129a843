"""What a provider's API must say about itself to take part in the engine."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from courseapp.wire.findings import Refusal
from courseapp.wire.transcript import JSONObject, Reply, Request


@dataclass(frozen=True, slots=True)
class StreamEvent:
    name: str | None
    data: JSONObject


class Dialect(ABC):
    id: ClassVar[str]
    label: ClassVar[str]
    short_label: ClassVar[str]
    call_id_prefix: ClassVar[str]
    # Key of the conversation in a request body.
    history_key: ClassVar[str]
    # Arguments travel as JSON text, and so can be malformed; otherwise as an object.
    string_arguments: ClassVar[bool]
    stream_content_type: ClassVar[str] = "text/event-stream"

    @abstractmethod
    def url_path(self, model: str, *, stream: bool = False) -> str:
        """Where a request is posted, below the provider's base URL."""

    @abstractmethod
    def decode_request(self, body: object) -> Request:
        """Keep every fault that a rule can name; raise `DecodeError` for the rest."""

    @abstractmethod
    def encode_request(self, request: Request) -> JSONObject: ...

    @abstractmethod
    def decode_reply(self, body: object) -> Reply: ...

    @abstractmethod
    def encode_reply(self, reply: Reply, request: Request) -> JSONObject: ...

    @abstractmethod
    def encode_refusal(self, refusal: Refusal) -> tuple[JSONObject, dict[str, str]]:
        """The error envelope, and the headers that go with it."""

    @abstractmethod
    def stream(self, reply: Reply, request: Request, *, seed: int = 0) -> Iterator[StreamEvent]:
        """The reply as events; the seed decides where its fragments break."""

    @abstractmethod
    def accumulate(self, events: Iterable[StreamEvent]) -> Reply: ...

    @abstractmethod
    def frame(self, events: Iterable[StreamEvent]) -> Iterator[bytes]:
        """The events as they go down the socket."""

    @abstractmethod
    def unframe(self, chunks: Iterable[bytes]) -> Iterator[StreamEvent]:
        """The reverse of `frame`, wherever the chunks happen to break."""
