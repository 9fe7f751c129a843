import os
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from tests.live import Server, courseapp


def execute(file, *statements):
    with closing(sqlite3.connect(file)) as database, database:
        return [database.execute(statement).fetchall() for statement in statements][-1]


def add_learner(key):
    return f"INSERT INTO learners_learner (key, created_at) VALUES ('{key}', '2024-01-01')"


def learners(file):
    return [key for (key,) in execute(file, "SELECT key FROM learners_learner ORDER BY id")]


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("migrated")
    assert courseapp(folder, "migrate", "--skip-checks").returncode == 0
    assert not (folder / "backups").exists()
    execute(folder / "course.sqlite3", add_learner("first"))
    return (folder / "course.sqlite3").read_bytes()


@pytest.fixture
def live(tmp_path, migrated):
    file = tmp_path / "course.sqlite3"
    file.write_bytes(migrated)
    return file


@pytest.fixture
def backup(tmp_path, migrated):
    file = tmp_path / "backup.sqlite3"
    file.write_bytes(migrated)
    return file


def test_backup_and_restore_work_under_an_open_connection(tmp_path, live):
    with closing(sqlite3.connect(live, isolation_level=None)) as site:
        site.execute(add_learner("only in the log"))
        site.execute("BEGIN IMMEDIATE")
        site.execute(add_learner("committed later"))
        backup = Path(courseapp(tmp_path, "backup").stdout.strip())
        site.execute("COMMIT")

        assert list(backup.parent.iterdir()) == [backup]
        assert courseapp(tmp_path, "restore", backup).returncode == 0

        keys = site.execute("SELECT key FROM learners_learner ORDER BY id").fetchall()
    assert keys == [("first",), ("only in the log",)]
    [replaced] = backup.parent.glob("before-restore-*")
    assert learners(replaced) == ["first", "only in the log", "committed later"]


def test_every_write_during_a_restore_is_in_the_restored_database_or_the_copy(
    tmp_path, live, backup
):
    acknowledged = []
    with (
        ThreadPoolExecutor() as pool,
        closing(sqlite3.connect(live, timeout=60, isolation_level=None)) as site,
    ):
        restoring = pool.submit(courseapp, tmp_path, "restore", backup)
        while not restoring.done():
            acknowledged.append(str(len(acknowledged)))
            site.execute(add_learner(acknowledged[-1]))
            time.sleep(0.001)  # SQLite's lock has no queue, so the restore needs a gap.

    assert restoring.result().returncode == 0
    [replaced] = (tmp_path / "backups").glob("before-restore-*")
    before, after = learners(replaced)[1:], learners(live)[1:]
    assert before
    assert before + after == acknowledged


def test_a_restore_that_cannot_keep_a_copy_changes_nothing(tmp_path, live, backup):
    execute(live, add_learner("since the backup"))
    (tmp_path / "backups").touch()

    assert "Could not back up" in courseapp(tmp_path, "restore", backup).stderr
    assert learners(live) == ["first", "since the backup"]


def test_a_database_that_is_damaged_further_in_can_be_restored_over(tmp_path, live, backup):
    damaged = live.read_bytes()[:-40_960] + b"x" * 40_960
    live.write_bytes(damaged)

    assert courseapp(tmp_path, "restore", backup).returncode == 0

    assert learners(live) == ["first"]
    [kept] = (tmp_path / "backups").iterdir()
    assert kept.read_bytes() == damaged


@pytest.mark.skipif(os.name == "nt", reason="uses POSIX permissions")
@pytest.mark.parametrize("is_new", [True, False])
def test_other_users_can_read_no_database_log_or_backup(tmp_path, live, is_new):
    tmp_path.chmod(0o755)
    (tmp_path / "backups").mkdir()
    (tmp_path / "backups" / "before-restore-old.sqlite3").touch(0o644)
    live.chmod(0o644)
    if is_new:
        live.unlink()

    with closing(sqlite3.connect(":memory:" if is_new else live)) as earlier:
        earlier.execute("SELECT * FROM sqlite_master")  # Makes the log, as open as its database.
        with Server(tmp_path), closing(sqlite3.connect(live)) as later:
            later.execute("SELECT * FROM sqlite_master")
            courseapp(tmp_path, "backup")
            modes = [file.stat().st_mode & 0o777 for file in tmp_path.rglob("*.sqlite3*")]

    assert modes == [0o600] * 5


def test_a_backup_never_overwrites_a_file(tmp_path, live, backup):
    assert "already exists" in courseapp(tmp_path, "backup", backup).stderr


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda file: file.write_text("notes" * 100), "file is not a database"),
        (lambda file: file.write_bytes(file.read_bytes()[:50_000]), "malformed"),
        (lambda file: file.write_bytes(b""), "not a backup of this course"),
        (
            lambda file: execute(
                file, "INSERT INTO django_migrations VALUES (999, 'learners', '9999_later', '')"
            ),
            "newer release",
        ),
    ],
)
def test_a_bad_backup_restores_nothing(tmp_path, live, backup, migrated, spoil, reason):
    spoil(backup)

    result = courseapp(tmp_path, "restore", backup)

    assert result.returncode == 1
    assert reason in result.stderr
    assert live.read_bytes() == migrated


def test_a_ruined_database_can_be_restored_over(tmp_path, live, backup):
    live.write_text("ruined" * 100)

    assert courseapp(tmp_path, "restore", backup).returncode == 0

    assert learners(live) == ["first"]
    [kept] = (tmp_path / "backups").iterdir()
    assert kept.read_text() == "ruined" * 100


def test_a_migration_is_preceded_by_a_backup(tmp_path, live):
    courseapp(tmp_path, "migrate", "--skip-checks")
    assert not (tmp_path / "backups").exists()

    courseapp(tmp_path, "migrate", "hosting", "zero", "--skip-checks")

    [backup] = (tmp_path / "backups").iterdir()
    assert execute(backup, "SELECT count(*) FROM hosting_tally") == [(0,)]
    assert learners(backup) == ["first"]
