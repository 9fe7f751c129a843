"""Copies of the database, made while the site is running, and put back if it is SQLite."""

import logging
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection, connections
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_SUFFIXES = ("", "-wal", "-shm")
logger = logging.getLogger(__name__)


def dated_file(label: str, folder: Path | None = None) -> Path:
    moment = timezone.now().strftime("%Y-%m-%dT%H%M%S.%fZ")
    suffix = "sqlite3" if connection.vendor == "sqlite" else "dump"
    return Path(folder or settings.DATA_DIR / "backups") / f"{label}-{moment}.{suffix}"


def back_up(target: Path) -> Path:
    if target.exists():
        raise CommandError(f"{target} already exists. Choose another name.")
    copy_to = _copy_sqlite if connection.vendor == "sqlite" else _dump_postgresql
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # Made aside and then renamed, so that a backup cut short is never taken for a whole one.
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            draft = Path(scratch) / "partial"
            draft.touch(mode=0o600)
            copy_to(draft)
            draft.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise CommandError(f"Could not back up to {target}: {error}") from error
    return target


def _copy_sqlite(target: Path) -> None:
    source = Path(connection.settings_dict["NAME"])
    if not source.exists():
        raise CommandError(f"There is no database at {source}. Is COURSEAPP_DATA_DIR right?")
    with _open(source) as live, _open(target) as copy:
        live.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")  # One file, with no log beside it.
        _check_integrity(copy)


def _dump_postgresql(target: Path) -> None:
    from psycopg.conninfo import make_conninfo

    if not shutil.which("pg_dump"):
        raise CommandError("Backing up PostgreSQL needs pg_dump. Install postgresql-client.")
    params = connection.get_connection_params()
    # Any local user can read a command line, so the password goes in the environment.
    secret = {"PGPASSWORD": params.pop("password")} if "password" in params else {}
    options = {name: value for name, value in params.items() if isinstance(value, str | int)}
    command = ["pg_dump", "-Fc", "--no-password", "-f", str(target), make_conninfo("", **options)]
    dump = subprocess.run(command, env=os.environ | secret, capture_output=True, text=True)
    if dump.returncode:
        raise CommandError(f"Could not back up: {dump.stderr.strip()}")


def restore(backup: Path) -> Path | None:
    """Replace the live database's contents. Returns where the old contents were kept."""
    if connection.vendor != "sqlite":
        raise CommandError("On PostgreSQL, restore into an empty database with pg_restore.")
    live = Path(connection.settings_dict["NAME"])
    if not backup.is_file():
        raise CommandError(f"{backup} is not a file.")
    if live.exists() and backup.samefile(live):
        raise CommandError(f"{backup} is the live database, not a backup.")
    try:
        with _open(backup) as source:
            _check_restorable(source)
            kept = dated_file("before-restore") if live.exists() else None
            if kept and _replace_keeping_a_copy(source, live, kept):
                return kept
            if kept:
                _move_aside(live, kept)
            live.touch(mode=0o600)
            with _open(live) as destination:
                source.backup(destination)
    except (OSError, sqlite3.Error) as error:
        raise CommandError(f"Nothing was restored from {backup}: {error}") from None
    return kept


def before_migrating(*, plan: list[Any], using: str, **kwargs: Any) -> None:
    """Back up on `pre_migrate`. If that fails, the migration does not start."""
    database: Any = connections[using]
    if not plan or database.vendor != "sqlite":
        return
    if not database.is_in_memory_db() and MigrationRecorder(database).applied_migrations():
        print(f"Backed up before migrating: {back_up(dated_file('before-migration'))}", flush=True)


def keep_private(*, connection: Any, **kwargs: Any) -> None:
    """Close a SQLite database and its backups to other users, on `connection_created`."""
    if connection.vendor == "sqlite" and not connection.is_in_memory_db():
        _restrict_to_owner(Path(connection.settings_dict["NAME"]))


@cache
def _restrict_to_owner(database: Path) -> None:
    # SQLite gives each later log the mode of its database.
    files = [Path(f"{database.resolve()}{suffix}") for suffix in _SUFFIXES]
    for file in [*files, *settings.DATA_DIR.glob("backups/*.sqlite3*")]:
        try:
            if file.stat().st_mode & 0o077:
                file.chmod(0o600)
        except FileNotFoundError:
            continue
        except OSError as error:
            logger.warning("Other users can read %s, and chmod failed: %s.", file, error.strerror)


def _open(file: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(file, timeout=60))


def _check_integrity(database: sqlite3.Connection) -> None:
    if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        error = sqlite3.DatabaseError("the database is damaged")
        error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
        raise error


def _check_restorable(backup: sqlite3.Connection) -> None:
    _check_integrity(backup)
    tables = {name for (name,) in backup.execute("SELECT name FROM sqlite_master")}
    if not {"django_migrations", "learners_learner"} <= tables:
        raise sqlite3.DatabaseError("it is not a backup of this course")
    applied = set(backup.execute("SELECT app, name FROM django_migrations"))
    if applied - MigrationLoader(None).disk_migrations.keys():
        raise sqlite3.DatabaseError("it was made by a newer release; upgrade first")


def _replace_keeping_a_copy(source: sqlite3.Connection, live: Path, kept: Path) -> bool:
    """Restore with no write between the copy and the replacement. False if `live` is damaged.

    SQLite holds the destination's write lock from a backup's first step to its last, while
    readers still see the old contents. So the copy is made just after the first step.
    """

    def after_step(status: int, remaining: int, total: int) -> None:
        if status == sqlite3.SQLITE_OK and remaining == total - 1:
            back_up(kept)

    try:
        with _open(live) as destination:
            source.backup(destination, pages=1, progress=after_step)
    except (CommandError, sqlite3.Error) as error:
        code = getattr(error.__cause__ or error, "sqlite_errorcode", None)
        if code not in _DAMAGED or kept.exists():
            raise
        return False
    return True


def _move_aside(live: Path, kept: Path) -> None:
    """Move a damaged database's files, which SQLite can neither copy nor restore over."""
    kept.parent.mkdir(parents=True, exist_ok=True)
    for suffix in _SUFFIXES:
        if (part := Path(f"{live}{suffix}")).exists():
            part.replace(f"{kept}{suffix}")
