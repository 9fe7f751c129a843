"""Judging a model's reply, whole or streamed: can a loop run the calls in it?"""

import re
from collections.abc import Iterator
from dataclasses import replace

from courseapp.engine.inspection.error_messages import diagnose
from courseapp.engine.inspection.outcomes import ReplyInspection
from courseapp.engine.inspection.reading import UnreadableInput
from courseapp.engine.inspection.reading.formats import reply as whole_reply
from courseapp.engine.inspection.reading.formats import stream, vercel_stream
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
# The loosest of the providers' patterns.
_NAME = re.compile(r"[\w.:-]+")
_REMARKS = {
    "length": "The reply stopped at its token limit.",
    "refusal": "The model or a filter refused the request.",
}


def judge_reply(items: list[JSONObject]) -> ReplyInspection:
    """Judge the last reply among the items. Raises `UnreadableInput`."""
    if vercel_stream.claims(items[-1]):
        return _judge_ui_stream(list(filter(vercel_stream.claims, items)))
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
        raise UnreadableInput(f"This looks like {source}, but is damaged. {error}.") from None
    inspection.source = source
    inspection.notes.append("A reply shows what the model did. Only its request can show why.")
    return inspection


def _judge_ui_stream(events: list[JSONObject]) -> ReplyInspection:
    inspection = judge_reply(vercel_stream.as_chat(events))
    inspection.source = "a Vercel AI SDK stream"
    # It spans several replies, and some servers number their calls afresh in each.
    inspection.findings = [f for f in inspection.findings if f.rule != "duplicate-call-id"]
    inspection.notes.append("Only the text and calls of its steps are shown, as one Chat reply.")
    return inspection


def _judge_stream(events: list[StreamEvent], dialect: Dialect) -> ReplyInspection:
    items = [event.data for event in events]
    if (clash := _index_clash(items, dialect)) is not None:
        return clash
    reply = dialect.accumulate(events)
    if not all(call.name for call in reply.message.calls):
        if (split := _split_call(reply, items, dialect)) is not None:
            return split
        raise UnreadableInput("This stream is cut off at its start. Copy it from its first event.")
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
        findings = [_cut_off(calls, dialect, ended=ended)]
    else:
        findings += _parser_faults(reply, dialect, request)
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


def _parser_faults(reply: Reply, dialect: Dialect, request: Request) -> Iterator[Finding]:
    """Yield the signs that the server did not take the model's call out of its text cleanly."""
    message, raw = reply.message, reply.message.native.get(dialect.id) or {}
    said = message.text
    if not (said.strip() or message.calls):
        said = word(raw, "reasoning_content") or word(raw, "reasoning")
    if _CALL_AS_TEXT.search(said):
        yield make_finding("failed-generation/as-text", dialect, message.path)
    elif reply.stop == "calls" and not (message.calls or count_provider_run(request)):
        yield make_finding("failed-generation/no-call", dialect, dialect.stop_path)
    for call in message.calls:
        if not _NAME.fullmatch(call.name):
            key = "failed-generation/bad-name"
            yield make_finding(key, dialect, call.path, call.id, name=call.name)


def _cut_off(calls: list[Call], dialect: Dialect, *, ended: bool) -> Finding:
    key, path, call_id = "failed-generation/cut-off", dialect.stop_path, None
    for last in calls[-1:]:
        call_id = last.id
        if ended or not last.args:
            return make_finding(key, dialect, path, call_id, name=last.name)
    said = "The stream ended before it said why the reply stopped, so a call may be missing."
    return replace(make_finding(key, dialect, path, call_id), explanation=said, message=said)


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


def _split_call(reply: Reply, items: list[JSONObject], dialect: Dialect) -> ReplyInspection | None:
    """Report a call that opens at one index and gets its arguments at another."""
    calls = [call for call in reply.message.calls if call.name]
    empty = next((call for call in calls if not call.arguments), None)
    fragments = [fragment for _, fragment in _fragments(items)]
    opened = {str(each.get("index")) for each in fragments if child(each, "function").get("name")}
    strays = [at for at, each in enumerate(fragments) if str(each.get("index")) not in opened]
    # A stream that has lost its start begins with such a fragment.
    if not (empty and strays and strays[0]):
        return None
    key, path = "stream-index-clash/split", ("tool_calls", strays[0])
    details = {"name": empty.name, "index": fragments[strays[0]].get("index")}
    return ReplyInspection(
        dialect=dialect,
        body={"tool_calls": fragments[: strays[0] + 1]},
        request=Request(messages=[Message(role="assistant", parts=[*calls])]),
        findings=[make_finding(key, dialect, path, empty.id, **details)],
        notes=["The fragments are shown as far as the first that belongs to no call."],
    )


def _fragments(items: list[JSONObject]) -> Iterator[tuple[object, JSONObject]]:
    for item in items:
        for choice in objects(item.get("choices")):
            for fragment in objects(child(choice, "delta").get("tool_calls")):
                yield choice.get("index"), fragment
