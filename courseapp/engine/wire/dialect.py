"""What a provider's API must say about itself to take part in the engine."""

import copy
import inspect
import pathlib
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from courseapp.engine.wire.failures import Failures
from courseapp.engine.wire.findings import Refusal
from courseapp.engine.wire.profile import Profile
from courseapp.engine.wire.server import Server
from courseapp.engine.wire.transcript import JSONObject, Path, Reply, Request, Stop, Tool


@dataclass(frozen=True, slots=True)
class StreamEvent:
    name: str | None
    data: JSONObject


@dataclass(frozen=True, slots=True)
class Route:
    """What a URL says about a request, in the dialects that keep it out of the body."""

    model: str | None = None
    stream: bool = False


@dataclass(frozen=True, slots=True)
class BaseURLSetting:
    """How a provider's SDK is pointed at another server."""

    variable: str
    # What the SDK expects the base URL to end in.
    suffix: str = ""


@dataclass(frozen=True, slots=True)
class TokenCounting:
    """A provider's endpoint for counting a request's tokens without answering it."""

    path: re.Pattern[str]
    # The key of the count in the answer, and what else the answer holds.
    key: str
    beside: JSONObject = field(default_factory=dict)
    # Where the body holds the request, if it is not the request itself.
    request_path: tuple[str, ...] = ()


class Dialect(ABC):
    id: ClassVar[str]
    label: ClassVar[str]
    short_label: ClassVar[str]
    call_id_prefix: str
    # Key of the conversation in a request body.
    history_key: ClassVar[str]
    # Where a reply says why it stopped, and where a request keeps its tool choice.
    stop_path: ClassVar[Path]
    tool_choice_path: ClassVar[Path] = ("tool_choice",)
    # Arguments travel as JSON text, and so can be malformed; otherwise as an object.
    string_arguments: ClassVar[bool]
    least_max_tokens: ClassVar[int] = 1
    # A result has a field that marks it as an error.
    flags_errors: ClassVar[bool] = False
    # What the rules need to know of the provider.
    profile: Profile = Profile()
    # Set by `on`. None for the provider whose API this is.
    server: Server | None = None
    failures: ClassVar[Failures] = Failures()
    token_counting: ClassVar[TokenCounting | None] = None
    stream_content_type: ClassVar[str] = "text/event-stream"
    # The provider stores replies, so that a later request can continue from one.
    keeps_history: ClassVar[bool] = False
    # Fields that the provider insists on, although a pasted fragment can be judged without them.
    required_fields: ClassVar[tuple[str, ...]] = ()
    # Fields whose feature the mock lacks, each with the error code that tells an SDK to do without.
    declined_fields: ClassVar[dict[str, str]] = {}
    # Where it keeps the sampling settings that other dialects have too.
    settings: ClassVar[dict[str, Path]] = {}
    # Real fields of calls, results and declarations that the decoder has no use for.
    unread_fields: ClassVar[frozenset[str]] = frozenset()
    # The stops at which a call with unparseable arguments is left out of the reply.
    withholds_calls_on: ClassVar[tuple[Stop, ...]] = ()
    # Headers that every request needs, besides a key.
    request_headers: ClassVar[dict[str, str]] = {}
    base_url_setting: ClassVar[BaseURLSetting | None] = None

    @property
    def vendor(self) -> str:
        """Return who serves the API, and so whose names its models have."""
        return self.server.label if self.server else self.label.split()[0]

    @property
    def folder(self) -> pathlib.Path:
        """Return the folder for the provider's `facts.yaml` and `example.py.txt`."""
        return pathlib.Path(inspect.getfile(type(self))).parent

    def on(self, server: Server | None) -> Self:
        """Return this dialect under a server's rules, or unchanged if the server lacks it."""
        if server is None or self.id not in server.profiles:
            return self
        served = copy.copy(self)
        served.server, served.profile = server, server.profiles[self.id]
        served.call_id_prefix = served.profile.call_id_prefix or self.call_id_prefix
        return served

    def call_id(self, stem: str) -> str:
        """Return an id that the provider accepts, made from a long run of letters and digits."""
        return (self.call_id_prefix + stem)[: self.profile.call_ids.longest]

    @abstractmethod
    def url_path(self, model: str, *, stream: bool = False) -> str:
        """Return where a request is posted, below the provider's base URL."""

    def route(self, path: str) -> Route | None:
        """Read an unquoted path, the reverse of `url_path`. Return None for another API's."""
        return Route() if path == self.url_path("") else None

    @abstractmethod
    def evidence(self, body: JSONObject) -> dict[str, int]:
        """Return the signs that a body is in this dialect, with their weights. Never raises."""

    def json_schema(self, tool: Tool) -> Any:
        """Return a decoded tool's schema as plain JSON Schema."""
        return tool.schema

    @abstractmethod
    def decode_request(self, body: object) -> Request:
        """Keep every fault that a rule can name; raise `DecodeError` for the rest."""

    @abstractmethod
    def encode_request(self, request: Request) -> JSONObject:
        """Return the body. It shares objects with the request, so copy it before changing it."""

    @abstractmethod
    def decode_reply(self, body: object) -> Reply: ...

    @abstractmethod
    def encode_reply(self, reply: Reply, request: Request) -> JSONObject: ...

    @abstractmethod
    def encode_refusal(self, refusal: Refusal) -> tuple[JSONObject, dict[str, str]]:
        """Return the error envelope, and the headers that go with it."""

    @abstractmethod
    def stream(self, reply: Reply, request: Request, *, seed: int = 0) -> Iterator[StreamEvent]:
        """Yield the reply as events. The seed decides where its fragments break."""

    def error_event(self, events_sent: int) -> StreamEvent:
        """Return the event that ends a stream when the server fails in the middle of it."""
        return StreamEvent(None, self.encode_refusal(self.failures.server_error)[0])

    @abstractmethod
    def accumulate(self, events: Iterable[StreamEvent]) -> Reply: ...

    @abstractmethod
    def frame(self, events: Iterable[StreamEvent]) -> Iterator[bytes]:
        """Yield the events as the bytes that go down the socket."""

    @abstractmethod
    def unframe(self, chunks: Iterable[bytes]) -> Iterator[StreamEvent]:
        """Read events from bytes, wherever the chunks happen to break."""
