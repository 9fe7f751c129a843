"""From a provider's error message back to the rules that give it.

Messages are compared as runs of three words. That overlooks ids, quoting, escapes, line wrapping
and the traceback around them, and still works when only part of a message was pasted.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.engine.wire.rules.rule import Rule

_PLACEHOLDER = re.compile(r"\{[a-z]+\}")
_ESCAPE = re.compile(r"\\(?:u00[0-9a-f]{2}|[nrt])|&#?\w{2,6};")
_WORD = re.compile("[a-z]+")
# Enough of a message to be sure of it, and enough runs to be worth suggesting.
_MOSTLY = 0.75
_FEWEST_RUNS = 5

Run = tuple[str, str, str]


@dataclass(frozen=True, slots=True)
class ErrorMatch:
    rule: Rule
    # Whose message it is. Empty when the words are our own.
    dialects: tuple[Dialect, ...]
    # False when the text has only a part of the message.
    certain: bool


@dataclass(frozen=True, slots=True)
class _Known:
    rule: str
    dialect: Dialect | None
    runs: frozenset[Run]


def match_error(text: str) -> list[ErrorMatch]:
    """The rules behind a pasted error, likeliest first. Some share one message."""
    pasted = set(_runs(_ESCAPE.sub(" ", text.lower())))
    scored = [(known, known.runs & pasted) for known in _known_messages()]
    whole = [(k, hits) for k, hits in scored if len(hits) >= _MOSTLY * len(k.runs)]
    likely = whole or [(k, hits) for k, hits in scored if len(hits) >= _FEWEST_RUNS]
    likely.sort(key=lambda entry: -len(entry[1]))
    dialects: dict[str, dict[Dialect | None, None]] = {}
    for known, hits in likely:
        best = likely[0][1]
        # A lesser match counts only if it is whole, and is not just a piece of the best.
        if hits == best or (whole and len(hits & best) * 2 < len(hits)):
            dialects.setdefault(known.rule, {})[known.dialect] = None
    return [
        ErrorMatch(RULES[rule], tuple(filter(None, whose)), certain=bool(whole))
        for rule, whose in dialects.items()
    ]


def _runs(text: str) -> Iterator[Run]:
    words = (word[0] for word in _WORD.finditer(text))
    return ((a, b, c) for (a, b), (_, c) in pairwise(pairwise(words)))


@cache
def _known_messages() -> list[_Known]:
    messages: list[tuple[str, Dialect | None, str]] = []
    for dialect in DIALECTS.values():
        profile = dialect.profile
        messages += ((key, dialect, wording.template) for key, wording in profile.wordings.items())
        messages += ((rule, dialect, template) for rule, template in profile.also_seen)
    for rule in RULES.values():
        messages += ((rule.id, None, variant.explanation) for variant in rule.variants.values())
    known = []
    # A rule's ordinary form is likelier than a variant of another that has the same message.
    for key, whose, template in sorted(messages, key=lambda message: "/" in message[0]):
        pieces = _PLACEHOLDER.split(template.lower())
        if runs := frozenset(run for piece in pieces for run in _runs(piece)):
            known.append(_Known(key.partition("/")[0], whose, runs))
    return known
