import argparse
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from courseapp.engine.inspection import command


class Command(BaseCommand):
    """Lists `inspect` in `courseapp help`. The command line itself goes round Django."""

    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        command.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if status := command.run(argparse.Namespace(**options)):
            raise SystemExit(status)
