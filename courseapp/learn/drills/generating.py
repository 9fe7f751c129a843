"""A drill from its level, dialect and seed. The rules have the last word on what is wrong."""

import re
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from random import Random

from django.urls import reverse
from django.utils.functional import cached_property

from courseapp.engine.content.cache import built_once
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Finding
from courseapp.engine.wire.profile import MOCK_REASONING_MODEL
from courseapp.engine.wire.rules import Examination, examine
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.engine.wire.transcript import JSONObject, Request
from courseapp.learn.drills.conversations import Conversation, make_conversation
from courseapp.learn.drills.kinds import LOUD, MISCOUNT, SILENT, SOUND, Half, Kind
from courseapp.learn.quizzes.kinds.places import Places

SEEDS = range(1_000_000)
MAX_OPTIONS = 6
# A break may not fit a conversation, as when it needs two calls. The least likely fits one in ten.
_TRIES = 300
_TRIES_TO_RULE_OUT = 40
_ID_OR_INDEX = re.compile(r"(, )?\b(call|toolu|tooluse)_\w+|\d+")


@dataclass(frozen=True)
class Level:
    id: str
    title: str
    summary: str
    turns: tuple[int, ...]
    kinds: tuple[Kind, ...]


_IN_CONVERSATION = tuple(kind for kind in LOUD if kind.half == "conversation")
SHORT = Level(
    "short",
    "A short request",
    "One or two turns, or the declarations. Find the place, and name the fault.",
    (1, 1, 2),
    (*LOUD, SOUND),
)
LONG = Level(
    "long",
    "A long transcript",
    "Four or five turns, with one fault somewhere in them, or none.",
    (4, 5),
    (*_IN_CONVERSATION, SOUND),
)
ERROR = Level(
    "error",
    "Only the error",
    "The provider’s own words, and no request. Name the fault.",
    (2,),
    LOUD,
)
SILENT_LEVEL = Level(
    "silent",
    "A 200 and an answer",
    "Nothing was refused. Hold the request against the tools’ log.",
    (2, 3),
    (*SILENT, SOUND),
)
LEVELS = {level.id: level for level in (SHORT, LONG, ERROR, SILENT_LEVEL)}


@dataclass(frozen=True)
class Drill:
    level: Level
    dialect: Dialect
    seed: int
    kind: Kind
    # The part of the request that is shown.
    half: Half
    conversation: Conversation
    body: JSONObject

    @property
    def url(self) -> str:
        return reverse("drills:drill", args=[self.level.id, self.dialect.id, self.seed])

    @cached_property
    def sound_body(self) -> JSONObject:
        return self.dialect.encode_request(self.conversation.request)

    @cached_property
    def request(self) -> Request:
        # Some dialects keep the model in the URL.
        model = self.conversation.request.model
        return replace(self.dialect.decode_request(self.body), model=model)

    @property
    def reasons(self) -> bool:
        return self.request.model == MOCK_REASONING_MODEL

    @cached_property
    def examined(self) -> Examination:
        return examine(self.request, self.dialect)

    @cached_property
    def findings(self) -> list[Finding]:
        return self.examined.findings()

    @property
    def finding(self) -> Finding | None:
        """Return the finding that names the fault."""
        named = (
            finding for rule in self.kind.rules for finding in self.findings if finding.rule == rule
        )
        return next(named, None)

    @property
    def refusal(self) -> Finding | None:
        """Return the finding that the provider would answer with."""
        return next((finding for finding in self.findings if finding.severity == "error"), None)

    @cached_property
    def places(self) -> Places:
        return Places(self.request)

    @cached_property
    def faulty_places(self) -> set[str]:
        """Return every place that can fairly be pointed at."""
        sound = Places(self.dialect.decode_request(self.sound_body))
        sound_nodes = [place.node for place in sound.values()]
        nodes = [place.node for place in self.places.values() if place.node not in sound_nodes]
        pairs = self.examined.pairing.pairs
        nodes += (pair.call for pair in pairs if not (pair.result and pair.result.call_id))
        # A wrong count blames a whole turn, with the sound results in it.
        blaming = (finding for finding in self.findings if finding.rule != MISCOUNT)
        nodes += (self.places[key].node for found in blaming for key in self.places.blamed(found))
        reached = [other for node in nodes for other in self.kind.reach(node, self.examined)]
        fair = {id(node) for node in (*nodes, *reached)}
        return {key for key, place in self.places.items() if id(place.node) in fair}

    @cached_property
    def options(self) -> list[Kind]:
        """Return the right kind among wrong ones, of which none could be defended."""
        dice = Random(f"options {self.seed}")
        others = [kind for kind in kinds_for(self.level, self.dialect) if self._rules_out(kind)]
        last = [SOUND] if SOUND in self.level.kinds else []
        options = [] if self.kind is SOUND else [self.kind]
        options += dice.sample(others, min(len(others), MAX_OPTIONS - len(options) - len(last)))
        dice.shuffle(options)
        return options + last

    @property
    def other_causes(self) -> list[Kind]:
        """Return the other kinds that bring the same error in this dialect."""
        if self.refusal and self.refusal.rule == MISCOUNT:
            causes = (kind for kind in kinds_for(SHORT, self.dialect) if kind.miscounts)
        else:
            wording, kinds = _error_wording(self), kinds_for(ERROR, self.dialect)
            causes = (kind for kind in kinds if wording in _sampled_wordings(kind, self.dialect))
        return [kind for kind in causes if kind is not self.kind]

    def is_fair(self) -> bool:
        """Return whether the rules find the kind's fault and no other, in a form that shows."""
        if not {finding.rule for finding in self.findings} <= self.kind.possible_rules:
            return False
        if not self.kind.rules:
            return True
        if self.level is ERROR:
            return bool(
                self.refusal and self.refusal.verbatim and self.refusal.rule in self.kind.rules
            )
        return bool(self.finding and self.faulty_places)

    def _rules_out(self, other: Kind) -> bool:
        if other in (self.kind, SOUND) or other.id in self.kind.resembles:
            return False
        if self.level is ERROR:
            is_alike = _wordings(other, self.dialect) & _wordings(self.kind, self.dialect)
            return not is_alike and self.kind.id not in other.resembles
        # Where there is no reasoning to be seen, who is to say that it was not dropped?
        if other.id == "missing-reasoning" and not self.reasons:
            return False
        broken = {finding.rule for finding in self.findings}.union(self.kind.rules)
        return other.half == self.half and not broken.intersection(other.rules)


def kind_at(level: Level, dialect: Dialect, seed: int) -> Kind:
    """Draw the kind from the seed, so that a drill's link does not give it away."""
    return Random(f"kind {level.id} {dialect.id} {seed}").choice(kinds_for(level, dialect))


def seed_for(kind: Kind, level: Level, dialect: Dialect, dice: Random) -> int:
    """Draw seeds until one gives a drill of this kind."""
    while kind_at(level, dialect, seed := dice.choice(SEEDS)) is not kind:
        pass
    return seed


def make_drill(level: Level, dialect: Dialect, seed: int) -> Drill:
    kind = kind_at(level, dialect, seed)
    if drill := _try_to_make(level, dialect, seed, kind, _TRIES):
        return drill
    raise LookupError(f"no conversation fits {kind.id} in {dialect.id}")


@built_once
def kinds_for(level: Level, dialect: Dialect) -> list[Kind]:
    """Return the level's kinds that the rules find, in a sample, to be faults in the dialect."""
    return [k for k in level.kinds if _try_to_make(level, dialect, 0, k, _TRIES_TO_RULE_OUT)]


def _try_to_make(level: Level, dialect: Dialect, seed: int, kind: Kind, tries: int) -> Drill | None:
    dice = Random(f"drill {level.id} {dialect.id} {seed}")
    half = kind.half
    if kind is SOUND and level is SHORT and dice.random() < 0.3:
        half = "declarations"
    for _ in range(tries):
        conversation = make_conversation(dice, dialect, dice.choice(level.turns))
        if half == "conversation":
            # A forced choice would make the model call again, where a drill says that it answers.
            conversation.request.tool_choice = None
        broken = deepcopy(conversation.request)
        with suppress(IndexError):
            kind.apply(broken, dice)
            body = dialect.encode_request(broken)
            drill = Drill(level, dialect, seed, kind, half, conversation, body)
            if drill.is_fair():
                return drill
    return None


def _wordings(kind: Kind, dialect: Dialect) -> set[str]:
    rules = (RULES[rule] for rule in kind.possible_rules)
    return {template.text for rule in rules for template in rule.templates(dialect)}


def _error_wording(drill: Drill) -> str:
    """Return the provider's error, without its indexes and ids."""
    return _ID_OR_INDEX.sub("", drill.refusal.message if drill.refusal else "")


@built_once
def _sampled_wordings(kind: Kind, dialect: Dialect) -> set[str]:
    samples = (_try_to_make(ERROR, dialect, seed, kind, _TRIES) for seed in range(4))
    return {_error_wording(sample) for sample in samples if sample}
