import logging
import re
from typing import Any

from django.contrib.staticfiles.management.commands import runserver

from courseapp.hosting.setup import prepare


class Command(runserver.Command):
    help = "Migrate, then serve for development: debug pages, and edits show on reload."

    def run(self, **options: Any) -> None:
        logging.getLogger("django.server").addFilter(hide_api_queries)
        super().run(**options)

    def check_migrations(self) -> None:
        prepare()


def hide_api_queries(record: logging.LogRecord) -> bool:
    """Take the query out of a model call's log line, because Gemini's key may be in it."""
    record.msg, record.args = re.sub(r"(/api/[^\s?]*)\?\S*", r"\1", record.getMessage()), ()
    return True
