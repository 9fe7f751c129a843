"""Hypothesis strategies for sound neutral transcripts, and for damage to their JSON."""

import copy

from hypothesis import strategies as st

from courseapp.engine.wire import jsontext
from courseapp.engine.wire.transcript import (
    Call,
    Message,
    Reasoning,
    Reply,
    Request,
    Result,
    Text,
    Tool,
    ToolChoice,
    Usage,
)

NAMES = ["get_tide", "book-berth", "weather2"]
SCHEMA = {
    "type": "object",
    "properties": {"harbour": {"type": "string"}},
    "required": ["harbour"],
    "additionalProperties": False,
}

words = st.text(st.sampled_from('ab "\\\n\r\0é\u2028🌊:,'), min_size=1, max_size=30).filter(
    str.strip
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e9, 1e9) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=5,
)
object_texts = st.dictionaries(words, values, max_size=3).map(jsontext.dump)


def said(role, text):
    return Message(role=role, parts=[Text(text=text)])


def answered(call_id, text, **fields):
    result = Result(call_id=call_id, content=[Text(text=text)], **fields)
    return Message(role="tool", parts=[result])


@st.composite
def model_turns(draw, step=0, least_calls=0):
    parts = [
        Call(id=f"call_{step}_{n}", name=draw(st.sampled_from(NAMES)), arguments=draw(object_texts))
        for n in range(draw(st.integers(least_calls, 3)))
    ]
    if not parts or draw(st.booleans()):
        parts.insert(0, Text(text=draw(words)))
    if draw(st.booleans()):
        parts.insert(0, Reasoning(text=draw(st.just("") | words), signature=f"c2ln{step}AAA"))
    return Message(role="assistant", parts=parts)


@st.composite
def requests(draw):
    messages = [said("system", draw(words))] if draw(st.booleans()) else []
    messages.append(said("user", draw(words)))
    for step in range(draw(st.integers(0, 3))):
        turn = draw(model_turns(step))
        messages.append(turn)
        for call in draw(st.permutations(turn.calls)):
            text = draw(words | object_texts)
            messages.append(answered(call.id, text, is_error=draw(st.booleans())))
        if not turn.calls:
            messages.append(said("user", draw(words)))
    choices = [
        None,
        ToolChoice(mode="auto"),
        ToolChoice(mode="required"),
        ToolChoice(mode="required", names=NAMES[:1]),
    ]
    return Request(
        model="mock",
        messages=messages,
        tools=[Tool(name=name, description=draw(words), schema=SCHEMA) for name in NAMES],
        tool_choice=draw(st.sampled_from(choices)),
        max_tokens=draw(st.integers(1, 9000)),
    )


@st.composite
def replies(draw):
    message = draw(model_turns())
    stop = draw(st.sampled_from(["calls" if message.calls else "end", "length", "refusal"]))
    usage = Usage(input_tokens=90, output_tokens=20, cached_tokens=draw(st.sampled_from([0, 64])))
    return Reply(id="r1", model="mock", message=message, stop=stop, usage=usage)


def meaning(messages):
    """What every dialect can say about a conversation, however it groups it into messages."""
    seen = []
    for message in messages:
        for part in message.parts:
            if isinstance(part, Text):
                seen.append((message.role, part.text))
            elif isinstance(part, Call):
                seen.append(("call", part.id, part.name, part.args))
            elif isinstance(part, Result):
                seen.append(("result", part.call_id, part.text))
    return seen


def paths_in(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from paths_in(value[key], (*path, key))


def value_at(value, path):
    for key in path:
        value = value[key]
    return value


ABSENT = object()


def damaged(body):
    """Every body that differs by one value removed, or replaced with one of each JSON type."""
    for path in list(paths_in(body))[1:]:
        for wrong in (ABSENT, None, True, 7, 1.5, "", "x", [], [7], [{}], {}, {"x": [7]}):
            changed = copy.deepcopy(body)
            if wrong is ABSENT:
                del value_at(changed, path[:-1])[path[-1]]
            else:
                value_at(changed, path[:-1])[path[-1]] = wrong
            yield path, changed
