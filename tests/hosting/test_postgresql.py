"""The move from SQLite, and backups, by the commands in docs/hosting/hosting.md."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from uuid import UUID

import psycopg
from django.apps import apps

from tests.live import Server, courseapp
from tests.reliability.visitor import Visitor
from tests.whole_site.freezing import RELEASES

TABLES = [
    model._meta.db_table
    for model in apps.get_models(include_auto_created=True)
    if model._meta.app_label not in ("auth", "contenttypes")
]


def as_sqlite_stores(value):
    if isinstance(value, dict | list):
        return json.dumps(value)
    if isinstance(value, datetime):
        return str(value.astimezone(UTC).replace(tzinfo=None))
    return value.hex if isinstance(value, UUID) else value


def rows_in(database):
    """Return every row, read without Django, as a set of (column, value) pairs."""
    with closing(database):
        tables = {table: database.execute(f"SELECT * FROM {table}") for table in TABLES}
        return {
            table: {
                frozenset(
                    (column[0], as_sqlite_stores(value))
                    for column, value in zip(rows.description, row, strict=True)
                )
                for row in rows
            }
            for table, rows in tables.items()
        }


def test_a_site_moves_unchanged_and_its_nightly_backup_can_be_restored(tmp_path, postgres):
    def run(*arguments, **env):
        result = courseapp(tmp_path, *arguments, **env)
        assert result.returncode == 0, result.stderr
        return result.stdout

    release, file, dump = RELEASES / "0.2.0", tmp_path / "course.sqlite3", tmp_path / "all.json"
    password = json.loads((release / "expected.json").read_text("utf-8"))["password"]
    with closing(sqlite3.connect(file)) as database:
        database.executescript((release / "database.sql").read_text("utf-8"))
    with Server(tmp_path) as server, Visitor(server) as ada:
        ada.submit("/account/sign-in/", {"username": "Ada", "password": password})
        exported, cookies = ada.get("/account/export/").text, ada.cookies

    run("dumpdata", "-e", "contenttypes", "-e", "auth", "-o", dump)
    moved = {"DATABASE_URL": postgres.url.replace("@", ":dummy@") + "?sslmode=disable"}
    run("migrate", "--skip-checks", **moved)
    run("loaddata", dump, **moved)

    assert os.name == "nt" or dump.stat().st_mode & 0o777 == 0o600
    assert rows_in(psycopg.connect(postgres.url)) == rows_in(sqlite3.connect(file))
    with Server(tmp_path, **moved) as server, Visitor(server) as ada:
        ada.cookies = cookies
        assert ada.submit("/account/import/", files={"file": exported.encode()}).status_code == 302
        assert ada.get("/account/export/").json()["attempts"] == json.loads(exported)["attempts"]
        assert ada.answer(100_000_001).status_code == 200

    run("prune", **moved)
    backup = Path(run("backup", **moved).strip())

    with psycopg.connect(postgres.url, autocommit=True) as database:
        database.execute("CREATE DATABASE restored")
    restored = postgres.url.removesuffix("postgres") + "restored"
    subprocess.run(["pg_restore", "--dbname", restored, backup], check=True)
    assert os.name == "nt" or backup.stat().st_mode & 0o777 == 0o600
    assert rows_in(psycopg.connect(restored)) == rows_in(psycopg.connect(postgres.url))

    postgres.stop()
    failed = courseapp(tmp_path, "backup", **moved)
    assert (failed.returncode, list(backup.parent.glob("course-*"))) == (1, [backup])
    assert "Could not back up: pg_dump" in failed.stderr
