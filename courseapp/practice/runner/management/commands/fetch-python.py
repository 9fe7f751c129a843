from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from courseapp.practice.runner import fetching, runtime


class Command(BaseCommand):
    help = "Fetch the Python that runs snippets and labs in the browser, unless it is here."
    requires_system_checks = []

    def handle(self, *args: Any, verbosity: int, **options: Any) -> None:
        if fetching.missing():
            self.stdout.write("Fetching Python for the browser. This happens once.")
            self.stdout.flush()
            try:
                fetching.fetch(settings.PYTHON_SOURCE)
            except fetching.FetchError as error:
                raise CommandError(
                    f"Python for the browser could not be fetched: {error}\n"
                    "The course works without it, but for Run on Python code. Run this command "
                    "again, or set COURSEAPP_PYTHON_SOURCE to a mirror or a folder."
                ) from None
        elif verbosity == 0:
            return
        self.stdout.write(f"Python for the browser is in {runtime.stored('')}")
