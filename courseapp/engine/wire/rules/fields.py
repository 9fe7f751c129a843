"""Checks for fields that the provider does not have, and for blank text and messages."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from courseapp.engine.wire.codec.fields import spelling_in
from courseapp.engine.wire.codec.foreign import ID_KEYS
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Edit, Fault, format_path
from courseapp.engine.wire.transcript import Call, Message, Node, Path, Request, Result, Text, Tool

_MAX_FIELDS = 5
# What streams, dumps and other APIs leave behind. Any other field may hold something that matters.
_LEFTOVERS = frozenset(
    {*ID_KEYS, "index", "name", "type", "status", "strict", "role", "timestamp", "annotations"}
    | {"partial_json", "parsed_arguments", "parsed_output", "parsed", "cache_control"}
    | {"provider_specific_fields", "providerOptions", "providerMetadata"}
)
_VARIANTS: dict[type, str] = {Message: "/message", Tool: "/tool"}
_ERROR_STATUSES = ("error", "failed")


def unknown_field_faults(request: Request, dialect: Dialect) -> Iterator[Fault]:
    known = dialect.profile.known_fields
    for message in request.messages if known else ():
        if "message" in known:
            yield from _unknown(message, known["message"], dialect)
        for part in message.parts:
            if part.kind in known and not getattr(part, "misshapen", False):
                yield from _unknown(part, known[part.kind], dialect)
    for tool in request.functions if "tool" in known else ():
        if not tool.misshapen:
            yield from _unknown(tool, known["tool"], dialect)


def blank_text_faults(request: Request) -> Iterator[Fault]:
    """Yield a fault for each blank block, bar the last message if it only opens the reply."""
    for message in request.messages:
        if message.role == "system" or _opens_reply(message, request):
            continue
        # Beside a misshapen call it is Chat's empty `content`, and goes when that is mended.
        if _is_empty(message) or any(call.misshapen for call in message.calls):
            continue
        for _, run in groupby(message.parts, type):
            texts = [part for part in run if isinstance(part, Text)]
            worded = [index for index, part in enumerate(texts) if part.text.strip()]
            for index, part in enumerate(texts):
                # A reply with citations comes in pieces, and a space between two is a piece too.
                is_gap = message.role == "assistant" and worded and worded[0] < index < worded[-1]
                if not part.text:
                    yield Fault("empty-text-block", part)
                elif part.text.isspace() and not is_gap:
                    yield Fault("empty-text-block/spaces", part)


def empty_message_faults(request: Request) -> Iterator[Fault]:
    """Yield a fault for each message without blocks, bar the last if it only opens the reply."""
    for message in request.messages:
        if _is_empty(message) and message.role != "system" and not _opens_reply(message, request):
            key = "empty-message" if message.role == "assistant" else "empty-message/user"
            yield Fault(key, message)


def _is_empty(message: Message) -> bool:
    """Return whether it has no blocks. An empty string in place of the list is none either."""
    if len(message.parts) != 1:
        return not message.parts
    part = message.parts[0]
    return isinstance(part, Text) and not part.text and part.path[-1:] == ("content",)


def _opens_reply(message: Message, request: Request) -> bool:
    return message.role == "assistant" and message is request.messages[-1] and not message.calls


def _unknown(node: Node, known: Mapping[Path, frozenset[str]], dialect: Dialect) -> list[Fault]:
    faults: list[Fault] = []
    for steps, names in known.items():
        raw = node.native.get(dialect.id)
        below: Path = ()
        for step in steps:
            key = spelling_in(raw or {}, str(step))
            raw, below = raw.get(key) if raw else None, (*below, key)
        if isinstance(raw, dict) and not raw.keys() <= names:
            extra = [key for key in raw if key not in names and not _is_explained(node, key)]
            faults += (_fault(node, (*below, key), raw[key]) for key in extra[:_MAX_FIELDS])
    return faults


def _is_explained(node: Node, key: str) -> bool:
    """Return whether another finding covers the field: a misplaced id, or Chat's calls."""
    if isinstance(node, Message):
        return key == "tool_calls" and bool(node.calls)
    return key in ID_KEYS and isinstance(node, Call | Result) and not _call_id(node)


def _fault(node: Node, below: Path, value: object) -> Fault:
    field = below[-1]
    variant = "/null" if value is None else ""
    key = "unknown-field" + _VARIANTS.get(type(node), variant)
    is_spare = value in (None, "", [], {}) or (field in _LEFTOVERS and value not in _ERROR_STATUSES)
    edit = Edit(f"Removed the field `{field!s:.60}`.", below) if is_spare else None
    kind = node.native and next(iter(node.native.values())).get("type")
    holder = format_path((*node.path, *below[:-1]))
    details = {"field": field, "block": kind or "…", "holder": holder}
    return Fault(key, node, below, _call_id(node), details, edit)


def _call_id(node: Node) -> str | None:
    if isinstance(node, Call):
        return node.id or None
    return node.call_id or None if isinstance(node, Result) else None
