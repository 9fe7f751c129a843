"""Storing a run's events. The database decides which of two racing requests wins."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import IntegrityError, transaction
from django.utils import timezone

from courseapp.engine.runtime import events as ev
from courseapp.practice.playground.models import Run, RunEvent


class ConflictError(Exception):
    """Another request changed the run first."""


@dataclass
class EventLog:
    run: Run
    # How many stored events stand. Any after them are being rewound.
    kept: int

    def save(self, events: Sequence[ev.Event]) -> None:
        run, now = self.run, timezone.now()
        rows = [
            RunEvent(run=run, position=position, data=ev.dump(event))
            for position, event in enumerate(events[self.kept :], self.kept)
        ]
        try:
            with transaction.atomic():
                if run.version == 0:
                    run.save(force_insert=True)
                current = Run.objects.filter(pk=run.pk, version=run.version)
                if not current.update(version=run.version + 1, updated_at=now, title=run.title):
                    raise ConflictError
                run.events.filter(position__gte=self.kept).delete()
                RunEvent.objects.bulk_create(rows)
        except IntegrityError:
            raise ConflictError from None
        run.version, run.updated_at, self.kept = run.version + 1, now, len(events)
