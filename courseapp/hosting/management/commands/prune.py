from datetime import timedelta
from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.utils import timezone

from courseapp.hosting import rate_counters
from courseapp.hosting.abandoned import abandoned_since, delete_abandoned
from courseapp.practice.labs import traffic
from courseapp.practice.mock_api import stored
from courseapp.practice.playground.models import RealModelCall
from courseapp.practice.traffic import journal

# A slip of the finger must not delete this term's learners.
_DAYS = range(30, 10_001)


class Command(BaseCommand):
    help = "Delete what has expired. Without --abandoned, no progress or saved run is touched."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--abandoned",
            type=int,
            metavar="DAYS",
            help="also delete anonymous learners who have saved nothing for this long, "
            "unless they have a certificate, a class or a shared run",
        )
        parser.add_argument(
            "--dry-run", action="store_true", help="count the abandoned, and delete nothing"
        )

    def handle(self, *args: Any, abandoned: int | None, dry_run: bool, **options: Any) -> None:
        if abandoned is None and dry_run:
            raise CommandError("--dry-run counts abandoned learners, so it needs --abandoned DAYS.")
        if abandoned is not None and abandoned not in _DAYS:
            raise CommandError(f"--abandoned takes {_DAYS[0]} to {_DAYS[-1]:,} days.")
        if not dry_run:
            self._delete_expired()
        if abandoned is None:
            return
        since = timezone.now() - timedelta(days=abandoned)
        count = abandoned_since(since).count() if dry_run else delete_abandoned(since)
        outcome = "would be deleted" if dry_run else "deleted"
        self.stdout.write(f"Anonymous learners idle for {abandoned} days: {count:,} {outcome}.")

    def _delete_expired(self) -> None:
        now = timezone.now()
        call_command("clearsessions")
        AccessAttempt.objects.filter(attempt_time__lt=now - settings.AXES_COOLOFF_TIME).delete()
        RealModelCall.objects.filter(made_at__lt=now - timedelta(days=1)).delete()
        rate_counters.delete_expired()
        stored.sweep()
        traffic.sweep()
        journal.sweep()
        self.stdout.write(
            "Expired sessions, counters, mock responses and lab traffic have been deleted."
        )
