from typing import Any

from django.core.management import BaseCommand, CommandParser, call_command
from django.db import connections
from granian import Granian
from granian.constants import Interfaces


class Command(BaseCommand):
    help = "Prepare the database and static files, then serve the course."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        call_command("migrate", verbosity=0, skip_checks=True)
        unused = ["htmax*", "htmx-4*", "htmx-2.js", "ext"]
        call_command("collectstatic", verbosity=0, interactive=False, ignore_patterns=unused)
        connections.close_all()
        self.stdout.write(f"Function Calling Deep Dive is at http://{host}:{port}/")
        Granian(
            "courseapp.wsgi:application",
            address=host,
            port=port,
            interface=Interfaces.WSGI,
            blocking_threads=4,
        ).serve()
