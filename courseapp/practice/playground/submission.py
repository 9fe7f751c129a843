"""One POST to the playground: its input, the loop that it drives, and storing the outcome."""

import json
import uuid
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.text import Truncator

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.challenges import judge
from courseapp.engine.runtime.config import Config
from courseapp.engine.runtime.providers import ProviderEvent, ask_mock
from courseapp.engine.runtime.state import MoveError
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Request
from courseapp.practice.playground import limits, real_model
from courseapp.practice.playground.event_log import ConflictError, EventLog
from courseapp.practice.playground.forms import SettingsForm, TextField
from courseapp.practice.playground.models import Run
from courseapp.practice.playground.viewed_run import ViewedRun
from courseapp.web.learners.achievements import award
from courseapp.web.learners.identity import ensure_learner
from courseapp.web.learners.models import Achievement

if TYPE_CHECKING:
    from courseapp.engine.runtime.loop import Loop

Option = TypeVar("Option")
_FULL = (
    f"This run is full: it may hold {limits.REQUESTS_IN_A_RUN} requests or "
    f"{limits.BYTES_IN_A_RUN // 1_000_000} MB. Rewind it, or start another."
)


class Submission:
    """One POST's work. Acting on anything but your own run makes a new run of your own."""

    def __init__(self, request: HttpRequest, viewed: ViewedRun) -> None:
        self.request = request
        self.viewed = viewed
        self.post = request.POST
        self.title = viewed.title
        # A copy of somebody else's solution to a challenge is not a solution.
        self.scenario_name = "" if viewed.kind == "shared" else viewed.scenario_name
        self.log: EventLog | None = None
        self.settings: SettingsForm | None = None
        self._loop: Loop | None = None
        # How many events the move began with.
        self.known_events = 0
        self._is_new = viewed.kind != "own"

    def perform(self, move: Callable[["Submission"], None]) -> Run:
        run = self.viewed.run
        is_stale = run is not None and self.post.get("version") != str(run.version)
        if self.viewed.kind == "own" and (is_stale or self.viewed.is_busy):
            raise ConflictError
        move(self)
        assert self._loop is not None
        saved = self._save(self._loop.events)
        scenario = self.viewed.scenario
        goals = judge(scenario, self._loop.events) if scenario else []
        if goals and all(is_met for _, is_met in goals) and saved.scenario:
            award(saved.learner_id, Achievement.Kind.CHALLENGE, saved.scenario)
        return saved

    def reload_run(self) -> Run:
        """Reload the run that another request changed first."""
        run = self.log.run if self.log else self.viewed.run
        return get_object_or_404(Run, pk=run and run.pk)

    def open(
        self, keep: int | None = None, *, config: Config | None = None, as_new: bool = False
    ) -> "Loop":
        """Start the loop on the run's events, or the first `keep`, with any new settings."""
        # LangGraph is slow to import, and only a POST needs it.
        from courseapp.engine.runtime.loop import Loop

        if keep is None and self.viewed.is_full:
            raise MoveError(_FULL)
        dialect = self.viewed.dialect_for(config or self.viewed.config)
        events = self.viewed.events_in(dialect)[:keep]
        self._is_new |= as_new
        self.known_events = len(events)
        self._loop = Loop(
            events,
            dialect,
            provider=self._ask,
            max_seconds=limits.SECONDS,
            claim=self._save,
        )
        if config:
            self._loop.configure(config)
        return self._loop

    def text(self, name: str, limit: int, *, missing: str = "") -> str:
        too_long = f"That is %(show_value)s characters, and the limit is {limit:,}."
        messages = {"required": missing, "max_length": too_long}
        field = TextField(rows=1, max_length=limit, required=bool(missing), error_messages=messages)
        # Not stripped first, so that a JSON error's line and column are those of the editor.
        field.strip = name != "text"
        try:
            return str(field.clean(self.post.get(name, "")))
        except ValidationError as error:
            raise MoveError(error.messages[0]) from None

    def option(self, name: str, options: Sequence[Option]) -> Option:
        for option in options:
            if str(option) == self.post.get(name):
                return option
        raise MoveError("That is not one of the choices on this page.")

    def new_config(self) -> Config:
        self.settings = SettingsForm(self.post, self.viewed.config)
        if not self.settings.is_valid():
            self.settings.focus_first_mistake()
            raise MoveError("Some settings need another look. Each is marked below.")
        return self.settings.config()

    def _ask(self, request: Request, dialect: Dialect, number: int, setbacks: int) -> ProviderEvent:
        assert self._loop is not None
        if self._loop.config.real:
            return real_model.ask(ensure_learner(self.request).pk, request)
        return ask_mock(request, dialect, number, setbacks)

    def _save(self, events: Sequence[ev.Event]) -> Run:
        if self.log is None:
            run = self._new_run() if self._is_new else self.viewed.run
            assert run is not None
            self.log = EventLog(run, 0 if self._is_new else self.known_events)
        self.log.run.title = Truncator(" ".join(self.title.split())).chars(limits.TITLE_CHARACTERS)[
            :100
        ]
        self.log.save(events)
        return self.log.run

    def _new_run(self) -> Run:
        learner = ensure_learner(self.request)
        # The same form sent twice names the same run, so a double click makes only one.
        fields = sorted(item for item in self.post.items() if item[0] != "csrfmiddlewaretoken")
        run_id = uuid.uuid5(uuid.NAMESPACE_URL, json.dumps([learner.key, self.viewed.url, fields]))
        if learner.runs.exclude(pk=run_id).count() >= limits.RUNS:
            raise MoveError(f"You have {limits.RUNS} saved runs, the limit. Delete one to go on.")
        return Run(id=run_id, learner=learner, scenario=self.scenario_name)
