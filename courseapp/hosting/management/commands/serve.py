import os
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from courseapp.hosting import server
from courseapp.hosting.address import Address, free_address
from courseapp.hosting.setup import prepare


class Command(BaseCommand):
    help = "Prepare the database and static files, then serve the course."
    # The checks of the content play every scenario, which is too slow for each start.
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (%(default)s)"
        )
        parser.add_argument("--port", type=int, default=8000, help="(%(default)s)")
        parser.add_argument(
            "--workers", type=int, default=server.default_workers(), help="(%(default)s)"
        )
        parser.add_argument(
            "--upstream",
            action="append",
            default=[],
            metavar="NAME=URL",
            help="a real provider or local server for the traffic page; may be repeated",
        )

    def handle(self, *args: Any, host: str, port: int, workers: int, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be at least 1.")
        address = free_address(host, port)
        _allow_visitors_to(address)
        settings.UPSTREAMS += options["upstream"]
        os.environ["COURSEAPP_UPSTREAMS"] = ",".join(settings.UPSTREAMS)  # For spawned workers.
        self.check(tags=["hosting"])
        try:
            _prepare_and_import()
        except KeyboardInterrupt:
            raise SystemExit(130) from None
        # Asked again, because the port may have been taken during the set-up.
        address = free_address(address.ip, address.port)
        server.serve(address, workers, on_ready=lambda: self._announce(address))

    def _announce(self, address: Address) -> None:
        if settings.PUBLIC_URL:
            where = f"{settings.PUBLIC_ORIGIN}/ (listening on {address.ip}, port {address.port})"
        else:
            where = address.url
        self.stdout.write(f"Function Calling Deep Dive is at {where}")
        if not (address.is_loopback or settings.PUBLIC_URL):
            self.stdout.write(
                f"Other machines can reach it on port {address.port}, without encryption or rate "
                "limits. To host it for others, set COURSEAPP_PUBLIC_URL."
            )
        self.stdout.write("Press Ctrl-C to stop.")
        self.stdout.flush()


def _prepare_and_import() -> None:
    """Prepare the data folder on another core, while importing what the workers will share."""
    if not server.FORKS:
        prepare()
        return
    with ProcessPoolExecutor(1, get_context("fork"), server.follow_parent) as pool:
        preparing = pool.submit(prepare)
        # The loop brings LangGraph, which other commands put off and the home page needs.
        for module in (settings.ROOT_URLCONF, "courseapp.engine.runtime.loop"):
            import_module(module)
        preparing.result()


def _allow_visitors_to(address: Address) -> None:
    if not settings.PUBLIC_URL:
        # Other machines may know this one by any name or number.
        settings.ALLOWED_HOSTS.append(address.url_host if address.is_loopback else "*")
        # Where workers are spawned and not forked, they read the settings afresh.
        os.environ["COURSEAPP_ALLOWED_HOSTS"] = ",".join(settings.ALLOWED_HOSTS)
