"""Judging a model's reply, whole or streamed: can a loop run the calls in it?"""

import re
from collections.abc import Iterator
from dataclasses import replace

from courseapp.engine.inspection.error_messages import diagnose
from courseapp.engine.inspection.outcomes import ReplyInspection
from courseapp.engine.inspection.reading import Unreadable
from courseapp.engine.inspection.reading.formats import reply as whole_reply
from courseapp.engine.inspection.reading.formats import stream
from courseapp.engine.inspection.reading.formats.history import child, objects, word
from courseapp.engine.inspection.unread import count_provider_run, unread_parts
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect, StreamEvent
from courseapp.engine.wire.findings import DecodeError, Finding
from courseapp.engine.wire.rules import check, make_finding
from courseapp.engine.wire.transcript import Call, JSONObject, Message, Reply, Request

# What a reply can get wrong by itself. Every other rule is about the request that follows.
_OWN_FAULTS = (
    "malformed-arguments",
    "arguments-wrong-type",
    "missing-call-id",
    "duplicate-call-id",
)
# How open models write a call, which a server's parser should have taken out of the text.
_CALL_AS_TEXT = re.compile(
    r"<tool_call>|<function[= _]|<invoke name=|\[TOOL_CALLS\]|<\|python_tag\|>|to=functions\."
    r'|<[|｜]tool.calls?.(?:section.)?begin|\A\s*+\{\s*+"name":\s*+"[^"]++",\s*+"(?:parameters|arguments)"'
)
_REMARKS = {
    "length": "The reply stopped at its token limit.",
    "refusal": "The model or a filter refused the request.",
}


def judge_reply(items: list[JSONObject]) -> ReplyInspection:
    """Judge the last reply among the items. Raises `Unreadable`."""
    streamed = stream.claims(items[-1])
    is_stream = bool(streamed) and (len(items) > 1 or not whole_reply.claims(items[-1]))
    dialect = DIALECTS[streamed or whole_reply.claims(items[-1]) or ""]
    source = "a stream" if is_stream else "a reply"
    try:
        if is_stream:
            events = stream.read([item for item in items if stream.claims(item) == streamed])
            inspection = _judge_stream(events, dialect)
        else:
            inspection = _judge(dialect.decode_reply(items[-1]), dialect, items[-1:])
    except DecodeError as error:
        raise Unreadable(f"This looks like {source}, but is damaged. {error}.") from None
    inspection.source = source
    inspection.notes.append("A reply shows what the model did. Only its request can show why.")
    return inspection


def _judge_stream(events: list[StreamEvent], dialect: Dialect) -> ReplyInspection:
    items = [event.data for event in events]
    if (clash := _index_clash(items, dialect)) is not None:
        return clash
    reply = dialect.accumulate(events)
    if not all(call.name for call in reply.message.calls):
        raise Unreadable("This stream is cut off at its start. Copy it from its first event.")
    ended = any(stream.ends(e.data) or e.name == "messageStop" for e in events)
    # Some Chat servers give no reason, and close with the usage alone.
    ended = ended or (
        "choices" in items[-1] and bool(child(items[-1], "usage").get("total_tokens"))
    )
    return _judge(reply, dialect, items, ended=ended)


def _judge(
    reply: Reply, dialect: Dialect, items: list[JSONObject], *, ended: bool = True
) -> ReplyInspection:
    request = Request(messages=[reply.message])
    calls = reply.message.calls
    findings = [f for f in check(request, dialect, declarations=False) if f.rule in _OWN_FAULTS]
    cut_off = not ended or (reply.stop == "length" and bool(calls))
    if reply.stop == "bad-call" or any(map(_says_malformed, items)):
        findings = [make_finding("failed-generation", dialect, dialect.stop_path)]
    elif cut_off:
        findings = [_cut_off(calls, dialect)]
    elif _CALL_AS_TEXT.search(reply.message.text):
        findings.append(make_finding("failed-generation/as-text", dialect, reply.message.path))
    body = reply.native.get(dialect.id, {})
    errors = [each["error"] for each in (body, *objects(body.get("choices"))) if each.get("error")]
    message = reply.message.native.get(dialect.id) or {}
    return ReplyInspection(
        dialect=dialect,
        body=body,
        request=request,
        findings=findings,
        unread=[()] * len(unread_parts({dialect.history_key: [message]}, request, dialect)),
        provider_run=count_provider_run(request),
        diagnosis=diagnose(jsontext.dump(errors)),
        notes=[_REMARKS[reply.stop]] if reply.stop in _REMARKS else [],
    )


def _cut_off(calls: list[Call], dialect: Dialect) -> Finding:
    key, path = "failed-generation/cut-off", dialect.stop_path
    if calls:
        return make_finding(key, dialect, path, calls[-1].id, name=calls[-1].name)
    said = "The stream ended before it said why the reply stopped, so a call may be missing."
    return replace(make_finding(key, dialect, path), explanation=said, message=said)


def _says_malformed(item: JSONObject) -> bool:
    """Whether a gateway has passed on Gemini's word for a call that did not parse."""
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
        findings=findings,
        notes=["Only the fragments that open a call are shown."],
    )


def _fragments(items: list[JSONObject]) -> Iterator[tuple[object, JSONObject]]:
    for item in items:
        for choice in objects(item.get("choices")):
            for fragment in objects(child(choice, "delta").get("tool_calls")):
                yield choice.get("index"), fragment
