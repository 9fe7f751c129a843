"""From a provider's error message back to the rules that give it.

Messages are compared as overlapping runs of letters. That overlooks ids, quoting, line wrapping
and the traceback around them, and still works when only part of a message was pasted.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from courseapp.engine.inspection.error_messages import field_errors
from courseapp.engine.inspection.error_messages.normalising import letters, unescaped
from courseapp.engine.inspection.error_messages.reported import REPORTED
from courseapp.engine.providers import DIALECTS
from courseapp.engine.providers.servers import SERVERS
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.engine.wire.rules.rule import Rule

# A link is as variable as a placeholder, and the same one ends many messages.
_VARIABLE = re.compile(r"\{[a-z_]+\}|https?://\S+")
# Each template has words of its own, so what gives its error away is the engine that raised it.
_TEMPLATE = re.compile(r"jinja ?exception|jinja template|template ?error|raise_exception\(", re.I)
# People quote a message without the path that opens it, such as "tools: ".
_OPENING_PATH = re.compile(r"[a-z][\w.{}]*: (?=[^{]{24})")
_RUN = 12
# In runs: enough of a message to be sure of it, and enough to be worth suggesting.
_MOSTLY, _PLENTY, _FEWEST = 0.75, 60, 18
_ID = r"[\w.:-]{2,100}"
_MAX_IDS = 20


@dataclass(frozen=True, slots=True)
class ErrorMatch:
    rule: Rule
    # Whose message it is. Empty when the words are ours or a framework's.
    dialects: tuple[Dialect, ...]
    # False when the text has only a part of the message.
    certain: bool
    # The calls that the message names, on the likeliest match.
    call_ids: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _Known:
    rule: str
    dialect: Dialect | None
    template: str
    # The letters of what lies between its variable parts, and their runs.
    pieces: list[str]
    runs: frozenset[str]

    def is_whole(self, plain: str, hits: int) -> bool:
        if len(self.runs) < _FEWEST:
            return all(piece in plain for piece in self.pieces)
        return hits >= min(_MOSTLY * len(self.runs), _PLENTY)


def match_error(text: str) -> list[ErrorMatch]:
    """Return the rules behind a pasted error, likeliest first. Some share one message."""
    text = unescaped(text)
    candidates = _known_messages()
    if not (field := field_errors.find(text)):
        return _match_wording(text, candidates) or _suspects(text)
    # A validator says the same of every field, so its words count only for that field's rule.
    matches = _match_wording(
        text, [k for k in candidates if k.rule == field.rule or not field_errors.is_one(k.template)]
    )
    if field.rule and not (matches and matches[0].certain):
        whose = next((match.dialects for match in matches if match.rule.id == field.rule), ())
        others = (ErrorMatch(RULES[rule], (), certain=False) for rule in field.others)
        matches = [ErrorMatch(RULES[field.rule], whose, field.certain), *others]
    else:
        matches = [match for match in matches if match.certain]
    if matches and field.dialect:
        matches[0] = replace(matches[0], dialects=(DIALECTS[field.dialect],))
    return matches


def _suspects(text: str) -> list[ErrorMatch]:
    """Return the usual cause of an error that gives no reason, or one in words not seen before."""
    if _TEMPLATE.search(text):
        return [ErrorMatch(RULES["template-refused"], (), certain=True)]
    is_vague = letters("Request contains an invalid argument") in letters(text)
    if is_vague or field_errors.names_a_schema(text):
        return [ErrorMatch(RULES["invalid-schema"], (), certain=False)]
    return []


def _match_wording(text: str, candidates: list[_Known]) -> list[ErrorMatch]:
    plain = letters(text)
    pasted = set(_runs(plain))
    scored = [(known, known.runs & pasted) for known in candidates]
    whole = [(known, hits) for known, hits in scored if known.is_whole(plain, len(hits))]
    likely = whole or [(known, hits) for known, hits in scored if len(hits) >= _FEWEST]
    likely.sort(key=lambda entry: -len(entry[1]))
    by_rule: dict[str, list[_Known]] = {}
    for known, hits in likely:
        best = likely[0][1]
        # A lesser match counts only if it is whole, and is not just a piece of the best.
        if hits == best or (whole and len(hits & best) * 2 < len(hits)):
            by_rule.setdefault(known.rule, []).append(known)
    return [
        ErrorMatch(
            RULES[rule],
            tuple(dict.fromkeys(entry.dialect for entry in known if entry.dialect)),
            certain=bool(whole),
            call_ids=() if rank else _call_ids(known[0].template, text),
        )
        for rank, (rule, known) in enumerate(by_rule.items())
    ]


def _call_ids(template: str, text: str) -> tuple[str, ...]:
    """Return what the text has where the template has its ids."""
    if not (place := re.search(r"(\w+)\W+(\w+)\W+\{(ids?)\}", template)):
        return ()
    more = rf"(?:, ?{_ID}){{0,{_MAX_IDS}}}" if place[3] == "ids" else ""
    found = re.search(rf"{place[1]}\W{{1,4}}{place[2]}\W{{1,4}}({_ID}{more})", text, re.I)
    return tuple(call_id.strip(" .:") for call_id in found[1].split(",")) if found else ()


def _runs(plain: str) -> Iterator[str]:
    return (plain[at : at + _RUN] for at in range(len(plain) - _RUN + 1))


@cache
def _known_messages() -> list[_Known]:
    profiles = [(dialect, dialect.profile) for dialect in DIALECTS.values()]
    for server in SERVERS.values():
        profiles += ((DIALECTS[key], profile) for key, profile in server.profiles.items())
    messages: list[tuple[str, Dialect | None, str]] = []
    for dialect, profile in profiles:
        messages += ((key, dialect, wording.template) for key, wording in profile.wordings.items())
        messages += ((rule, dialect, template) for rule, template in profile.also_seen)
    messages += ((rule, DIALECTS.get(whose), template) for rule, whose, template in REPORTED)
    for rule in RULES.values():
        messages += ((rule.id, None, variant.explanation) for variant in rule.variants.values())
    known = []
    # A rule's ordinary form is likelier than a variant of another that has the same message.
    for key, whose, template in sorted(dict.fromkeys(messages), key=lambda row: "/" in row[0]):
        path = None if field_errors.is_one(template) else _OPENING_PATH.match(template)
        pieces = list(map(letters, _VARIABLE.split(template[path.end() if path else 0 :])))
        if sum(map(len, pieces)) >= _RUN:
            runs = frozenset(run for piece in pieces for run in _runs(piece))
            known.append(_Known(key.partition("/")[0], whose, template, pieces, runs))
    return known
