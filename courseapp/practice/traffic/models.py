import json
from hashlib import blake2s
from typing import Self, cast

from django.db import models

from courseapp.engine.mock.api.captures import storable
from courseapp.engine.mock.serving.behaviours import FAILURES
from courseapp.engine.mock.serving.scripts import Cue
from courseapp.engine.wire.transcript import Call, Message, Reply, Stop
from courseapp.practice.traffic.endpoints import Endpoint, StoredExchange
from courseapp.web.learners.models import Learner

TOKEN_KINDS = ("input_tokens", "cached_tokens", "output_tokens")
# What the columns hold. An upstream may report anything.
_MAX_TOKENS = 2**31 - 1


def reply_digest(message: Message) -> str:
    """Hash the message's last call or its text, without ids, which some clients drop."""
    calls = message.calls
    said = [calls[-1].name, calls[-1].args] if calls else message.text.strip()
    return blake2s(json.dumps(said, sort_keys=True).encode(), digest_size=8).hexdigest()


class TrafficEndpoint(Endpoint):
    """A learner's base URL for watching their own agent."""

    view_name = "traffic:api"

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="traffic_endpoints")

    def __str__(self) -> str:
        return f"traffic for learner {self.learner_id}"


class JournalEntry(StoredExchange):
    endpoint = models.ForeignKey(TrafficEndpoint, models.CASCADE, related_name="exchanges")
    conversation = models.CharField(max_length=16)
    # How the conversation opens.
    title = models.CharField(max_length=100)
    # A digest of the reply, by which a later request is known to follow it.
    reply_digest = models.CharField(max_length=16, blank=True)
    # The upstream that answered, or empty for the mock.
    upstream = models.CharField(max_length=40, blank=True, default="")
    # By which a later request may point to the history that an upstream holds.
    reply_id = models.CharField(max_length=200, blank=True, default="")
    # As in a `Fingerprint`.
    prefixes = models.TextField(blank=True)
    answered = models.BooleanField(default=False)
    scripted = models.BooleanField(default=False)
    # A Chat stream reports no usage unless it is asked to, so the reply may not hold these.
    input_tokens = models.PositiveIntegerField(default=0)
    cached_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    # Bytes of the bodies, which count towards the journal's limit.
    size = models.PositiveIntegerField(default=0)

    class Meta(StoredExchange.Meta):
        db_table = "traffic_exchange"

    def note_reply(self, reply: Reply) -> None:
        self.answered = True
        self.reply_id, self.reply_digest = storable(reply.id, 200), reply_digest(reply.message)
        for kind in TOKEN_KINDS:
            setattr(self, kind, min(max(getattr(reply.usage, kind), 0), _MAX_TOKENS))


class ScriptStep(models.Model):
    """A queued reply: text, calls or both, or else a failure."""

    endpoint = models.ForeignKey(TrafficEndpoint, models.CASCADE, related_name="steps")
    # A JSON list of pairs: a tool's name, and its arguments as JSON text.
    calls = models.TextField(default="[]")
    text = models.TextField(blank=True)
    failure = models.CharField(max_length=32, blank=True)
    # As in a `Cue`.
    stop = models.CharField(max_length=16, blank=True, default="")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.failure or self.text or self.calls

    @property
    def call_list(self) -> list[Call]:
        return [Call(id=None, name=name, arguments=text) for name, text in json.loads(self.calls)]

    @property
    def failure_label(self) -> str:
        return FAILURES.get(self.failure, "")

    @property
    def cue(self) -> Cue:
        if self.failure:
            return Cue(failure=self.failure)
        return Cue.reply(self.text, self.call_list, cast(Stop | None, self.stop or None))

    @classmethod
    def from_cue(cls, cue: Cue, **fields: object) -> Self:
        calls = json.dumps([[storable(call.name), call.arguments] for call in cue.calls])
        text, stop = storable(cue.text), cue.stop or ""
        return cls(calls=calls, text=text, failure=cue.failure, stop=stop, **fields)
