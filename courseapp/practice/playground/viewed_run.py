"""What is on the workbench: a learner's own run, a shared one, or a scenario as scripted."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Literal
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime import history, real_model
from courseapp.engine.runtime.config import Config
from courseapp.engine.runtime.scenarios import Scenario, load_scenarios, play
from courseapp.engine.runtime.state import CAN_SEND, State, end_of_step, state_of
from courseapp.engine.runtime.translation import in_dialect
from courseapp.engine.wire.dialect import Dialect
from courseapp.practice.playground import limits
from courseapp.practice.playground.models import Run
from courseapp.practice.playground.why import Why, why
from courseapp.web.learners.identity import current_learner
from courseapp.web.ui.dialect_choice import current_dialect

# Calls still running after this long were abandoned by a process that died.
LEASE = timedelta(seconds=40)
_DAMAGE = (ev.Tampered, ev.Edited, ev.ResultsWritten)
_MOVES = (ev.UserSaid, ev.Configured, ev.ReviewDecided, *_DAMAGE)


@dataclass(kw_only=True)
class ViewedRun:
    kind: Literal["own", "shared", "scenario"]
    url: str
    title: str
    stored: list[ev.Event]
    # The one being viewed.
    dialect: Dialect
    scenario_name: str = ""
    run: Run | None = None
    # Of `stored` in the database, when it was read from there.
    size: int = 0
    _reasons: dict[int, Why] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def events(self) -> list[ev.Event]:
        return in_dialect(self.stored, self.dialect)

    @cached_property
    def state(self) -> State:
        return state_of(self.events)

    @cached_property
    def exchanges(self) -> list[history.RunExchange]:
        return history.exchanges(self.events, self.dialect)

    def reasons_for(self, number: int) -> Why | None:
        """Return why the model gave its reply to that request, if it replied."""
        if number not in self._reasons and number <= len(self.exchanges):
            exchange = self.exchanges[number - 1]
            if isinstance(event := self.events[exchange.position + 1], ev.Replied):
                self._reasons[number] = why(exchange, event)
        return self._reasons.get(number)

    def moves_from(self, position: int) -> list[ev.Event]:
        """Return the events from this position on that a person made."""
        return [
            event
            for event in self.events[position:]
            if isinstance(event, _MOVES) or (isinstance(event, ev.Replied) and event.by_learner)
        ]

    @property
    def config(self) -> Config:
        return self.state.transcript.config

    @property
    def scenario(self) -> Scenario | None:
        return load_scenarios().get(self.scenario_name)

    @property
    def is_challenge(self) -> bool:
        return bool(self.scenario and self.scenario.goals)

    @property
    def action(self) -> str:
        """Return the forms' URL, with the dialect: another tab may change the remembered one."""
        return f"{self.url}?dialect={self.dialect.id}"

    @cached_property
    def latest_turn(self) -> list[ev.Event]:
        """Return the events since the user last spoke."""
        said = (at for at, event in enumerate(self.events) if isinstance(event, ev.UserSaid))
        return self.events[max(said, default=0) :]

    @property
    def prompts(self) -> list[str]:
        return [event.text for event in self.events if isinstance(event, ev.UserSaid)]

    @property
    def speaks(self) -> Dialect:
        return self.dialect_for(self.config)

    def dialect_for(self, config: Config) -> Dialect:
        """Return the dialect on view, unless a real model needs its own."""
        return real_model.DIALECT if config.real else self.dialect

    def events_in(self, dialect: Dialect) -> list[ev.Event]:
        return self.events if dialect is self.dialect else in_dialect(self.stored, dialect)

    @property
    def is_full(self) -> bool:
        return self.state.requests >= limits.REQUESTS_IN_A_RUN or self.size >= limits.BYTES_IN_A_RUN

    @property
    def is_busy(self) -> bool:
        """Return whether another request is running this run's tools at this moment."""
        if self.run is None or self.state.phase != "running":
            return False
        return timezone.now() - self.run.updated_at < LEASE

    @cached_property
    def last_damage(self) -> int | None:
        """Find the latest change by hand, unless a later message has been accepted."""
        for position in reversed(range(len(self.events))):
            event = self.events[position]
            if isinstance(event, _DAMAGE):
                return position
            if isinstance(event, ev.UserSaid) and self.state.phase != "refused":
                break
        return None

    @property
    def breaking_point(self) -> int | None:
        """Count the events before the request to break: the next one, or else the last."""
        if self.state.phase in CAN_SEND:
            return len(self.events)
        if self.state.phase == "idle" and self.exchanges:
            return self.exchanges[-1].position
        return None


def find_run(
    request: HttpRequest, *, run_id: UUID | None = None, token: str = "", slug: str = ""
) -> ViewedRun:
    """Find the run at this address, or raise `Http404` if the visitor may not see it."""
    dialect = current_dialect(request)
    if slug:
        return _scenario_run(slug, dialect)
    if token:
        run = get_object_or_404(Run, share_token=token)
        return load_run(run, dialect, shared_at=reverse("playground:shared", args=[token]))
    return load_run(get_object_or_404(own_runs(request), pk=run_id), dialect)


def own_runs(request: HttpRequest) -> QuerySet[Run]:
    learner = current_learner(request)
    return learner.runs.all() if learner else Run.objects.none()


def load_run(run: Run, dialect: Dialect, *, shared_at: str = "") -> ViewedRun:
    texts = list(run.events.order_by("position").values_list("data", flat=True))
    return ViewedRun(
        kind="shared" if shared_at else "own",
        url=shared_at or run.get_absolute_url(),
        title=run.title,
        stored=ev.load_all(texts),
        dialect=dialect,
        scenario_name=run.scenario,
        run=run,
        size=sum(map(len, texts)),
    )


def _scenario_run(name: str, dialect: Dialect) -> ViewedRun:
    if name not in load_scenarios():
        raise Http404
    events = play(name, dialect)
    # The script decides reviews for the lessons' sake. Here the first one is the learner's.
    asked = (i for i, event in enumerate(events) if isinstance(event, ev.ReviewAsked))
    return ViewedRun(
        kind="scenario",
        url=reverse("playground:scenario", args=[name]),
        title=load_scenarios()[name].title,
        stored=events[: end_of_step(events, next(asked, len(events)))],
        dialect=dialect,
        scenario_name=name,
    )
