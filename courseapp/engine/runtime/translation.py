"""A run as it would have gone in another dialect."""

import re
from collections.abc import Sequence

from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.history import exchanges
from courseapp.engine.runtime.providers import ask_mock
from courseapp.engine.wire.dialect import Dialect

# Long enough not to turn up by chance in a prompt.
_STEM = re.compile(r"[A-Za-z0-9]{8,}")


def in_dialect(events: Sequence[ev.Event], dialect: Dialect) -> list[ev.Event]:
    """Call ids take the dialect's prefix, and its own rules word the refusals.

    A run may have changed dialect part-way, so always read stored events through this.
    """
    if _is_native(events, dialect):
        return list(events)
    translated = _respelled(events, dialect)
    for exchange in exchanges(translated, dialect):
        sent = translated[exchange.position]
        assert isinstance(sent, ev.RequestSent)
        if exchange.findings and sent.dialect != dialect.id:
            answer = ask_mock(exchange.request, dialect, exchange.number, 0)
            if not (isinstance(answer, ev.Refused) and answer.findings):
                answer = ev.Failed(
                    problem=f"{DIALECTS[sent.dialect].label} refused this request. "
                    f"{dialect.label} is not known to: send it again to see what happens."
                )
            translated[exchange.position + 1] = answer
    return translated


def _is_native(events: Sequence[ev.Event], dialect: Dialect) -> bool:
    """The usual case, in which there is nothing to translate."""
    issued: set[str | None] = {None}
    for event in events:
        if isinstance(event, ev.Replied):
            issued.update(call.id for call in event.reply.message.calls)
        elif (
            getattr(event, "dialect", dialect.id) != dialect.id
            # A step that sent nothing shows its dialect only in the ids that it quotes.
            or getattr(event, "call_id", None) not in issued
            or not issued.issuperset(getattr(event, "call_ids", ()))
        ):
            return False
    return True


def _respelled(events: Sequence[ev.Event], dialect: Dialect) -> list[ev.Event]:
    stems, spoken, prefix = set(), "", dialect.call_id_prefix
    for event in events:
        if isinstance(event, ev.RequestSent):
            spoken = DIALECTS[event.dialect].call_id_prefix
        elif isinstance(event, ev.Replied):
            ids = (call.id or "" for call in event.reply.message.calls)
            stems |= {each.removeprefix(spoken) for each in ids if each.startswith(spoken)}
    # Without its last character, so that an id which was tampered with follows its original.
    heads = "|".join({stem[:-1] for stem in stems if _STEM.fullmatch(stem)})
    if not heads:
        return list(events)
    prefixes = "|".join(re.escape(each.call_id_prefix) for each in DIALECTS.values())
    pattern = re.compile(rf"\b(?:{prefixes})(?={heads})")
    # Ids also sit inside hand-edited JSON, so the stored text is the one place to find them all.
    texts = ((event, ev.dump(event)) for event in events)
    return [
        event if (new := pattern.sub(prefix, text)) == text else ev.load(new)
        for event, text in texts
    ]
