"""Checks that the calls in a reply came out whole, so that a loop can run them."""

import re
from collections.abc import Iterator

from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Fault
from courseapp.engine.wire.rules.calls import schema_breaks
from courseapp.engine.wire.rules.checker import examine
from courseapp.engine.wire.rules.prose import CallReader
from courseapp.engine.wire.transcript import Call, Message, Node, Opaque, Reasoning, Reply, Request

# What a reply can get wrong by itself. Every other rule is about the request that follows.
_OWN_RULES = ("malformed-arguments", "arguments-wrong-type", "missing-call-id", "duplicate-call-id")
# The loosest of the providers' patterns.
_NAME = re.compile(r"[\w.:-]+")


def generation_faults(
    request: Request, reply: Reply, dialect: Dialect, reader: CallReader, *, ended: bool
) -> Iterator[Fault]:
    message, calls = reply.message, reply.message.calls
    stop = Node(path=dialect.stop_path)
    if reply.stop == "bad-call":
        yield Fault("failed-generation", stop)
    elif not ended and not (calls and not calls[-1].args):
        yield Fault("failed-generation/no-stop", stop, (), calls[-1].id if calls else None)
    elif calls and (key := _cut_off(request, reply, dialect, ended=ended)):
        details = {"name": calls[-1].name, "tokens": reply.usage.output_tokens}
        yield Fault(key, calls[-1], (), calls[-1].id, details)
    else:
        own = examine(Request(messages=[message]), dialect, declarations=False).faults
        yield from (fault for fault in own if fault.rule in _OWN_RULES)
        if name := reader.called_in(_text_of(message)):
            variant = "as-text-cut-off" if reply.stop == "length" else "as-text"
            variant = "beside-calls" if calls else variant
            yield Fault(f"failed-generation/{variant}", message, details={"name": name})
        elif reply.stop == "calls" and not calls and not has_provider_parts(message):
            yield Fault("failed-generation/no-call", stop)
        for call in calls:
            if not _NAME.fullmatch(call.name) and call.name not in reader.names:
                yield Fault("failed-generation/bad-name", call, (), call.id, {"name": call.name})


def has_provider_parts(message: Message) -> bool:
    """Return whether a reply holds something unread, such as a call to a built-in tool."""
    return any(isinstance(part, Opaque) for part in message.parts)


def _cut_off(request: Request, reply: Reply, dialect: Dialect, *, ended: bool) -> str | None:
    """Return the key of the fault if the last call was cut off, whatever the stop reason says."""
    last = reply.message.calls[-1]
    if not ended:
        return "failed-generation/cut-off"
    if reply.stop == "length":
        return "failed-generation/token-limit"
    at_limit = request.max_tokens and reply.usage.output_tokens >= request.max_tokens
    if at_limit and (last.args is None or schema_breaks([last], request, dialect)):
        return "failed-generation/hidden-limit"
    return "failed-generation/unfinished" if _stops_midway(last) else None


def _stops_midway(call: Call) -> bool:
    """Return whether the arguments are good JSON as far as they go, and end inside a member."""
    text = call.arguments.strip()
    # A model that only miscounts its brackets has still written every value.
    if not text.startswith("{") or text.endswith("}"):
        return False
    # Imported late, because `inspect` must start quickly.
    from pydantic_core import from_json

    try:
        from_json(text.encode(errors="replace"))
    except ValueError as error:
        return str(error).startswith("EOF")
    return False


def _text_of(message: Message) -> str:
    """Return a reply's text, or its reasoning if a parser left everything there."""
    if message.text.strip() or message.calls:
        return message.text
    thoughts = [part.text for part in message.parts if isinstance(part, Reasoning)]
    thoughts += (str(raw.get("reasoning") or "") for raw in message.native.values())
    return "\n".join(thoughts)
