"""Judging a model's reply, whole or streamed: can a loop run the calls in it?"""

from collections.abc import Iterator
from dataclasses import replace

from courseapp.engine.inspection.error_messages import diagnose
from courseapp.engine.inspection.outcomes import ReplyInspection
from courseapp.engine.inspection.reading import UnreadableInput
from courseapp.engine.inspection.reading.formats import ollama, stream, vercel_stream
from courseapp.engine.inspection.reading.formats import reply as whole_reply
from courseapp.engine.inspection.reading.formats.history import child, objects, word
from courseapp.engine.inspection.unread import count_provider_run, unread_parts
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import DecodeError, Finding
from courseapp.engine.wire.rules import check_behaviour, make_finding
from courseapp.engine.wire.transcript import Call, JSONObject, Message, Reply, Request

_REMARKS = {
    "length": "The reply stopped at its token limit.",
    "refusal": "The model or a filter refused the request.",
}
_MAX_TEXT_LENGTH = 20_000


def judge_reply(
    items: list[JSONObject],
    request: Request | None = None,
    sent_as: Dialect | None = None,
    *,
    knows_tools: bool = False,
) -> ReplyInspection:
    """Judge the last reply among the items, with what is known of its request.

    Raises `UnreadableInput`.
    """
    source, items = _in_a_dialect(items)
    streamed = stream.claims(items[-1])
    is_stream = bool(streamed) and (len(items) > 1 or not whole_reply.claims(items[-1]))
    dialect = DIALECTS[streamed or whole_reply.claims(items[-1]) or ""]
    source = source or ("a stream" if is_stream else "a reply")
    try:
        if is_stream:
            events = stream.read([item for item in items if stream.claims(item) == streamed])
            items = [event.data for event in events]
            if clash := _index_clash(items, dialect):
                return replace(clash, source=source)
            reply, ended = dialect.accumulate(events), stream.has_ended(events)
        else:
            reply, ended, items = dialect.decode_reply(items[-1]), True, items[-1:]
    except DecodeError as error:
        raise UnreadableInput(f"This looks like {source}, but is damaged. {error}.") from None
    if is_stream and not all(call.name for call in reply.message.calls):
        if split := _split_call(reply, items, dialect):
            return replace(split, source=source)
        raise UnreadableInput("This stream is cut off at its start. Copy it from its first event.")
    if any(map(_says_malformed, items)):
        reply.stop = "bad-call"
    findings = check_behaviour(
        request, reply, sent_as or dialect, declarations=knows_tools, ended=ended
    )
    if source == vercel_stream.NAME:
        # It spans several replies, and some servers number their calls afresh in each.
        findings = [finding for finding in findings if finding.rule != "duplicate-call-id"]
    return replace(_describe(reply, dialect, findings), source=source, knows_tools=knows_tools)


def judge_text(text: str) -> ReplyInspection | None:
    """Return the judgement of a model's bare words, if they are a call that was written out."""
    if len(text) > _MAX_TEXT_LENGTH:
        return None
    message = {"role": "assistant", "content": text}
    inspection = judge_reply([{"choices": [{"message": message, "finish_reason": "stop"}]}])
    return replace(inspection, source="a model's text") if inspection.findings else None


def _in_a_dialect(items: list[JSONObject]) -> tuple[str, list[JSONObject]]:
    """Return the name of a format that is no dialect, and its reply as Chat's."""
    if vercel_stream.claims(items[-1]):
        return vercel_stream.NAME, vercel_stream.as_chat([*filter(vercel_stream.claims, items)])
    if ollama.is_reply(items[-1]):
        return "a reply from Ollama's own API", [ollama.as_chat([*filter(ollama.is_reply, items)])]
    return "", items


def _describe(reply: Reply, dialect: Dialect, findings: list[Finding]) -> ReplyInspection:
    turn = Request(messages=[reply.message])
    body = reply.native.get(dialect.id, {})
    errors = [part["error"] for part in (body, *objects(body.get("choices"))) if part.get("error")]
    message = reply.message.native.get(dialect.id) or {}
    return ReplyInspection(
        dialect=dialect,
        body=body,
        request=turn,
        findings=findings,
        unread=[()] * len(unread_parts({dialect.history_key: [message]}, turn, dialect)),
        provider_run=count_provider_run(turn),
        diagnosis=diagnose(jsontext.dump(errors)) if errors else None,
        notes=[_REMARKS[reply.stop]] if reply.stop in _REMARKS else [],
    )


def _says_malformed(item: JSONObject) -> bool:
    """Say whether a gateway has passed on Gemini's word for a call that did not parse."""
    reasons = (
        word(choice, key)
        for choice in objects(item.get("choices"))
        for key in ("finish_reason", "native_finish_reason")
    )
    return any("MALFORMED_FUNCTION_CALL" in reason.upper() for reason in reasons)


def _index_clash(items: list[JSONObject], dialect: Dialect) -> ReplyInspection | None:
    """Report calls that open at one index, whose arguments then cannot be told apart."""
    opened: dict[str, Call] = {}
    taken: set[str] = set()
    findings: list[Finding] = []
    openings: list[JSONObject] = []
    for choice, fragment in _fragments(items):
        call_id, name = word(fragment, "id"), word(child(fragment, "function"), "name")
        if not (call_id and name) or call_id in opened:
            continue
        opened[call_id] = Call(id=call_id, name=name, arguments="")
        index = fragment.get("index")
        if (place := f"{choice} {index}") in taken:
            path = ("tool_calls", len(openings))
            details = {"name": name, "index": index}
            findings.append(make_finding("stream-index-clash", dialect, path, call_id, **details))
        taken.add(place)
        openings.append(fragment)
    if not findings:
        return None
    return ReplyInspection(
        dialect=dialect,
        body={"tool_calls": openings},
        request=Request(messages=[Message(role="assistant", parts=[*opened.values()])]),
        findings=[replace(finding, in_reply=True) for finding in findings],
        notes=["Only the fragments that open a call are shown."],
    )


def _split_call(reply: Reply, items: list[JSONObject], dialect: Dialect) -> ReplyInspection | None:
    """Report a call that opens at one index and gets its arguments at another."""
    calls = [call for call in reply.message.calls if call.name]
    empty = next((call for call in calls if not call.arguments), None)
    fragments = [fragment for _, fragment in _fragments(items)]
    opened = {
        str(piece.get("index")) for piece in fragments if child(piece, "function").get("name")
    }
    strays = [at for at, piece in enumerate(fragments) if str(piece.get("index")) not in opened]
    # A stream that has lost its start begins with such a fragment.
    if not (empty and strays and strays[0]):
        return None
    key, path = "stream-index-clash/split", ("tool_calls", strays[0])
    details = {"name": empty.name, "index": fragments[strays[0]].get("index")}
    return ReplyInspection(
        dialect=dialect,
        body={"tool_calls": fragments[: strays[0] + 1]},
        request=Request(messages=[Message(role="assistant", parts=[*calls])]),
        findings=[replace(make_finding(key, dialect, path, empty.id, **details), in_reply=True)],
        notes=["The fragments are shown as far as the first that belongs to no call."],
    )


def _fragments(items: list[JSONObject]) -> Iterator[tuple[object, JSONObject]]:
    for item in items:
        for choice in objects(item.get("choices")):
            for fragment in objects(child(choice, "delta").get("tool_calls")):
                yield choice.get("index"), fragment
