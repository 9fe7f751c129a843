from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser, call_command

from courseapp.hosting.backups import restore


class Command(BaseCommand):
    help = "Replace the SQLite database with a backup, keeping a copy of what it held."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("backup", type=Path)

    def handle(self, *args: Any, backup: Path, **options: Any) -> None:
        kept = restore(backup)
        call_command("migrate", verbosity=0, skip_checks=True)
        self.stdout.write(f"Restored {backup}.")
        if kept:
            self.stdout.write(f"What it replaced is in {kept}.")
