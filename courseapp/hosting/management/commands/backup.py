from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from courseapp.hosting.backups import back_up, dated_file


class Command(BaseCommand):
    help = "Copy the database, safely even while the site is running, and print where to."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "target",
            nargs="?",
            type=Path,
            help="a new file, or a folder for a dated one (default: backups/ in the data folder)",
        )

    def handle(self, *args: Any, target: Path | None, **options: Any) -> None:
        if target is None or target.is_dir():
            target = dated_file("course", target)
        self.stdout.write(str(back_up(target)))
