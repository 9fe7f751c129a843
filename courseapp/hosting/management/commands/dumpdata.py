import os
from typing import Any

from django.core.management.commands import dumpdata


class Command(dumpdata.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        # A dump holds accounts and sessions, so only its owner may read it.
        usual = os.umask(0o077)
        try:
            super().handle(*args, **options)
        finally:
            os.umask(usual)
