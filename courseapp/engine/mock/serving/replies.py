"""Turning what a model has decided into a reply: ids, reasoning state, limits and usage."""

from dataclasses import replace
from hashlib import blake2s

from courseapp.engine.mock.reading import words
from courseapp.engine.mock.serving import signatures, tokens
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.rules import expects_reasoning
from courseapp.engine.wire.transcript import (
    Call,
    Message,
    Part,
    Reasoning,
    Reply,
    Request,
    Stop,
    Text,
    Usage,
)

ID_LENGTH = 8
# Without the characters that are easily mistaken for one another.
_ALPHABET = "23456789abcdefghjkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ"
_BY_BYTE = (_ALPHABET * 5)[:256].encode()
# The last character counts calls, which gives neighbouring ids different colours on a page.
_COUNTER = "abcdefghijklmnopqrstuvwx"


def build_reply(
    request: Request,
    dialect: Dialect,
    said: str | list[Call],
    *,
    stop: Stop | None = None,
    salt: str = "",
    remark: str = "",
) -> Reply:
    """Make a reply of `said`: prose, or calls without ids, which `remark` comes before.

    `salt` varies the ids of otherwise equal replies.
    """
    earlier = [(part.id or "")[-ID_LENGTH:] for part in request.parts() if isinstance(part, Call)]
    asked = [text for turn in request.messages if turn.role == "user" and (text := turn.text)]
    seed = f"{salt} {len(asked)} {asked[-1][:200] if asked else ''} {len(earlier)} {earlier[-1:]}"
    parts: list[Part] = [Text(text=remark)] if remark else []
    if isinstance(said, list):
        parts += _with_ids(said, seed, earlier, dialect)
    elif said:
        parts.append(Text(text=said))
    stop = stop or ("calls" if said and isinstance(said, list) else "end")
    thought = _reasoning(said, seed) if expects_reasoning(request, dialect) else None
    thinking = tokens.part_tokens(thought) if thought else 0
    spent = thinking + sum(map(tokens.part_tokens, parts))
    if request.max_tokens is not None and spent > request.max_tokens:
        spent = max(request.max_tokens, 0)
        parts, stop = _cut(parts, spent - thinking), "length"
    if stop in ("length", "bad-call") and not dialect.string_arguments:
        parts = _as_objects(parts, stop, dialect)
    if thought and parts:
        parts.insert(0, thought)
    usage = Usage(
        input_tokens=tokens.request_tokens(request),
        output_tokens=spent,
        reasoning_tokens=min(thinking, spent),
    )
    return Reply(
        id=_code(f"reply {seed} {usage.input_tokens}", 12),
        model=request.model or "mock",
        message=Message(role="assistant", parts=parts),
        stop=stop,
        usage=usage,
    )


def _code(seed: str, length: int) -> str:
    digest = blake2s(seed.encode(errors="replace"), digest_size=length).digest()
    return digest.translate(_BY_BYTE).decode()


def _with_ids(calls: list[Call], seed: str, earlier: list[str], dialect: Dialect) -> list[Call]:
    # Following on from the last id, not from a count, survives a trimmed history.
    last = earlier[-1][-1:] if earlier else ""
    position = _COUNTER.index(last) + 1 if last and last in _COUNTER else len(earlier)
    taken, numbered = set(earlier), []
    for number, call in enumerate(calls, position):
        stem = ""
        while not stem or stem in taken:
            stem = (
                _code(f"{seed} {number} {stem}", ID_LENGTH - 1) + _COUNTER[number % len(_COUNTER)]
            )
        taken.add(stem)
        numbered.append(replace(call, id=dialect.call_id_prefix + stem))
    return numbered


def _reasoning(said: str | list[Call], seed: str) -> Reasoning:
    names = list(dict.fromkeys(call.name for call in said)) if isinstance(said, list) else []
    text = f"I need {words.join(names)} for this." if names else "I have enough to answer."
    return Reasoning(text=text, signature=signatures.sign(seed, text))


def _cut(parts: list[Part], allowance: int) -> list[Part]:
    """Keep as much as the tokens allow, and always the start of something."""
    kept: list[Part] = []
    for part in parts:
        cost = tokens.part_tokens(part)
        if cost <= allowance:
            kept.append(part)
        elif isinstance(part, Text):
            kept.append(Text(text=part.text[: max(allowance, 1) * tokens.CHARACTERS_PER_TOKEN]))
        elif isinstance(part, Call):
            room = allowance - cost + tokens.text_tokens(part.arguments)
            if room > 0 or not kept:
                size = max(room * tokens.CHARACTERS_PER_TOKEN, 1)
                kept.append(replace(part, arguments=part.arguments[:size]))
        allowance -= cost
        if allowance < 0:
            break
    return kept


def _as_objects(parts: list[Part], stop: Stop, dialect: Dialect) -> list[Part]:
    """Drop or empty the unparseable calls, for a dialect whose arguments are objects."""
    kept: list[Part] = []
    for part in parts:
        if not isinstance(part, Call) or part.args is not None:
            kept.append(part)
        elif stop not in dialect.withholds_calls_on:
            kept.append(part if stop == "length" else replace(part, arguments="{}"))
    return kept
