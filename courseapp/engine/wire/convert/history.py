"""Making a conversation fit for another dialect."""

import hashlib
from itertools import count

from courseapp.engine.wire.codec.content import reads_as_error, say_error
from courseapp.engine.wire.convert.losses import Losses
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.rules.pairing import Pairing, pair
from courseapp.engine.wire.transcript import (
    Call,
    Message,
    Opaque,
    Part,
    Reasoning,
    Request,
    Result,
    Text,
)


def adapt_history(request: Request, source: Dialect, target: Dialect, losses: Losses) -> None:
    pairing = pair(request, source)
    _give_missing_ids(pairing, target)
    _replace_refused_ids(request, target, losses)
    adapter = _Adapter(source, target, losses)
    request.messages = []
    for turn in pairing.turns:
        parts = [part for part in turn.parts if adapter.adapt(part)]
        only_results = all(isinstance(part, Result) for part in parts)
        role = "tool" if only_results else turn.role
        if parts:
            request.messages.append(Message(role=role, parts=parts, path=turn.messages[0].path))


def _give_missing_ids(pairing: Pairing, target: Dialect) -> None:
    """Give an id to each call that was paired by position, so that it stays paired."""
    taken = {paired.call.id for paired in pairing.pairs}
    fresh = (id for n in count(1) if (id := f"{target.call_id_prefix}{n}") not in taken)
    for paired in pairing.pairs:
        given = (answer.result.call_id for answer in paired.answers if answer.result.call_id)
        paired.call.id = paired.call.id or next(given, None) or next(fresh)
        for answer in paired.answers:
            answer.result.call_id = paired.call.id


def _replace_refused_ids(request: Request, target: Dialect, losses: Losses) -> None:
    allowed = target.profile.call_ids

    def acceptable(call_id: str | None, part: Part) -> str | None:
        if not call_id or not allowed.fault(call_id):
            return call_id
        rule = f"{target.short_label} wants {allowed}"
        losses.add(part.path, f"The id was replaced, in the call and its result alike: {rule}.")
        return target.call_id(hashlib.sha256(ascii(call_id).encode()).hexdigest()[:24])

    for part in request.parts():
        if isinstance(part, Call):
            part.id = acceptable(part.id, part)
        elif isinstance(part, Result):
            part.call_id = acceptable(part.call_id, part)


class _Adapter:
    def __init__(self, source: Dialect, target: Dialect, losses: Losses) -> None:
        self.source, self.target, self.losses = source, target, losses

    def adapt(self, part: Part) -> bool:
        """Change the part to suit the target, and say whether it is to be kept."""
        match part:
            case Text():
                # Chat often has blank text beside its calls, and the others refuse that.
                return bool(part.text.strip())
            case Reasoning():
                reason = "only the provider that issued it can read it"
                self.losses.add(part.path, f"Reasoning state was dropped: {reason}.")
                return False
            case Opaque():
                reason = "only text, calls and results are converted"
                self.losses.add(part.path, f"{describe(part)} was dropped: {reason}.")
                return False
            case Call():
                self._adapt_call(part)
            case Result():
                self._adapt_result(part)
        return True

    def _adapt_call(self, call: Call) -> None:
        call.mistyped = call.misshapen = call.free_text = False
        if call.item_id:
            self.losses.add(call.path, "The item's own id was dropped; the call's id is kept.")
        if not self.target.string_arguments and call.args is None:
            reason = (
                f"they are not a JSON object, which is all that {self.target.short_label} takes"
            )
            self.losses.add(call.path, f"The arguments were replaced by {{}}: {reason}.")
            call.arguments = "{}"

    def _adapt_result(self, result: Result) -> None:
        result.mistyped = result.misshapen = False
        result.content = [
            p for p in result.content if (p.text if isinstance(p, Text) else self.adapt(p))
        ]
        if result.is_error and not self.target.flags_errors:
            lack = f"{self.target.short_label} has no error flag"
            self.losses.add(result.path, f"{lack}, so the result's text says that it is an error.")
            say_error(result)
        elif (
            self.target.flags_errors
            and not self.source.flags_errors
            and reads_as_error(result.text)
        ):
            lack = f"{self.source.short_label} has no error flag"
            self.losses.add(result.path, f"{lack}. This result reads as an error, so it got one.")
            result.is_error = True


def describe(node: Opaque) -> str:
    """Name an opaque node by its type, or else by its first key."""
    kind = node.value.get("type") or next(iter(node.value), "empty")
    return f"The `{kind!s:.40}` item"
