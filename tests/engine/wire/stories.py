"""Short ways to write a conversation once and send it through any dialect's wire form."""

import json

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.rules import check
from courseapp.engine.wire.transcript import Call, Message, Request, Result, Text, Tool

CHAT, RESPONSES, ANTHROPIC, GEMINI, BEDROCK = EVERY = (
    "openai-chat",
    "openai-responses",
    "anthropic",
    "gemini",
    "bedrock",
)
OPENAI = (CHAT, RESPONSES)
WITH_IDS = (CHAT, RESPONSES, ANTHROPIC, BEDROCK)


def schema(**properties):
    return {"type": "object", "properties": properties or {"vat": {"type": "integer"}}}


def tool(name="read_gauge", **fields):
    return Tool(name=name, **{"schema": schema(), **fields})


def call(call_id, name="read_gauge", arguments='{"vat":1}', **fields):
    return Call(id=call_id, name=name, arguments=arguments, **fields)


def result(call_id, text="18 degrees", **fields):
    return Result(call_id=call_id, content=[Text(text=text)], **fields)


def _message(role, parts):
    return Message(role=role, parts=[Text(text=p) if isinstance(p, str) else p for p in parts])


def user(*parts):
    return _message("user", parts or ["How warm is the vat?"])


def model(*parts):
    return _message("assistant", parts)


def system(text):
    return _message("system", [text])


def body_of(dialect, *messages, **fields):
    request = Request(messages=list(messages), **{"model": "brewer", "tools": [tool()], **fields})
    body = json.loads(json.dumps(DIALECTS[dialect].encode_request(request)))
    # These two keep the model in the URL, and tolerate it in a body.
    return body | {GEMINI: {"model": request.model}, BEDROCK: {"modelId": request.model}}.get(
        dialect, {}
    )


def findings_in(dialect, body, **options):
    return check(DIALECTS[dialect].decode_request(body), DIALECTS[dialect], **options)


def findings(dialect, *messages, **fields):
    return findings_in(dialect, body_of(dialect, *messages, **fields))


def named(found):
    return {(finding.rule, finding.call_id) for finding in found}


def graded(found):
    return {(finding.rule, finding.severity) for finding in found}
