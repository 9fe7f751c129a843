"""Migrating the database and collecting static files before the first request."""

from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from courseapp.hosting import data_dir, static

_MIGRATION_LOCK = 0x636F75727365  # Any number will do, so long as every host uses the same.


def prepare() -> None:
    try:
        # Most of collecting is compression, which can use another core meanwhile.
        with data_dir.exclusive(settings.DATA_DIR), ThreadPoolExecutor() as pool:
            collecting = None if settings.DEBUG else pool.submit(static.collect_if_changed)
            _migrate_if_behind()
            if collecting:
                collecting.result()
    except data_dir.UnwritableError as error:
        raise CommandError(str(error)) from None
    except OSError as error:
        raise CommandError(str(data_dir.UnwritableError(settings.DATA_DIR, error))) from None
    except DatabaseError as error:
        reason = str(error).partition("\n")[0]
        raise CommandError(f"Cannot use the database: {reason}") from None
    finally:
        # A connection must not be inherited by the workers.
        connection.close()
        if connection.vendor == "postgresql":
            connection.close_pool()  # type: ignore[attr-defined]


def _migrate_if_behind() -> None:
    if connection.vendor == "postgresql":
        # One host migrates at a time. Closing the connection lets the next one in.
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0, skip_checks=True)
