from datetime import timedelta
from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.core.management import BaseCommand, call_command
from django.utils import timezone

from courseapp.hosting import rate_counters
from courseapp.practice.labs import traffic
from courseapp.practice.mock_api import stored
from courseapp.practice.playground.models import RealModelCall


class Command(BaseCommand):
    help = "Delete what has expired. It never touches a learner's progress or saved runs."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        now = timezone.now()
        call_command("clearsessions")
        AccessAttempt.objects.filter(attempt_time__lt=now - settings.AXES_COOLOFF_TIME).delete()
        RealModelCall.objects.filter(made_at__lt=now - timedelta(days=1)).delete()
        rate_counters.delete_expired()
        stored.sweep()
        traffic.sweep()
        self.stdout.write(
            "Expired sessions, counters, mock responses and lab traffic have been deleted."
        )
