"""Real failures under a running server, which must say so and then recover by itself."""

import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import httpx
import psycopg
import pytest

from tests.live import Server
from tests.reliability.visitor import Visitor, stored_answers

BEFORE, DURING = 100_000_001, 100_000_002


def as_root(*command):
    if not shutil.which(command[0]) or subprocess.run(command, check=False).returncode:
        pytest.skip(f"this needs Linux, and the right to run {command[0]}")


def check_recovery(server, failure, *, health):
    with Visitor(server) as learner:
        assert learner.answer(BEFORE).status_code == 200
        with failure as keep_it_up:
            for _ in range(2):
                if keep_it_up:
                    keep_it_up(learner)
                refused = learner.answer(DURING)
                assert refused.status_code == 503
                assert "nothing was saved" in refused.text
            assert learner.get("/healthz").status_code in health
        for _ in range(2):
            assert learner.answer(DURING).status_code == 200
        assert learner.get("/healthz").status_code == 200
    assert [number for _, number in stored_answers(server)] == [BEFORE, DURING]


@pytest.fixture
def small_disk(tmp_path):
    as_root("mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", tmp_path)
    yield tmp_path
    as_root("umount", "--lazy", tmp_path)


def test_a_full_disk(small_disk):
    filler = small_disk / "filler"

    # Before each request, because SQLite frees some space when its last connection closes.
    def fill(learner):
        with suppress(OSError), filler.open("ab") as file:
            file.write(bytes(16 * 1024 * 1024))

    @contextmanager
    def full():
        yield fill
        filler.unlink()

    with Server(small_disk) as server:
        check_recovery(server, full(), health={200, 503})


def test_a_read_only_disk(tmp_path):
    # The kernel may kill a worker that has SQLite's index mapped. Its successor then answers.
    def read_on_many_threads(learner):
        for _ in range(600):
            with suppress(httpx.TransportError), ThreadPoolExecutor(2) as pool:
                learner.answer(DURING)
                return list(pool.map(learner.get, ["/healthz"] * 2))
            time.sleep(0.1)
        pytest.fail("the server did not come back")

    # A file system with files open for writing cannot be remounted, so each file is frozen.
    @contextmanager
    def read_only():
        frozen = [tmp_path, *tmp_path.glob("course.sqlite3*")]
        as_root("chattr", "+i", *frozen)
        try:
            yield read_on_many_threads
        finally:
            as_root("chattr", "-i", *frozen)

    with Server(tmp_path) as server:
        check_recovery(server, read_only(), health={200, 503})


def test_postgresql_crashing(tmp_path, postgres):
    @contextmanager
    def down():
        postgres.stop()
        yield
        postgres.start()

    with Server(tmp_path, DATABASE_URL=postgres.url) as server:
        check_recovery(server, down(), health={503})


def test_postgresql_turning_read_only(tmp_path, postgres):
    def set_read_only(value):
        with psycopg.connect(postgres.url, autocommit=True) as database:
            database.execute(f"ALTER SYSTEM SET default_transaction_read_only = {value}")
        postgres.stop()
        postgres.start()

    @contextmanager
    def standby():
        set_read_only("on")
        yield
        set_read_only("off")

    with Server(tmp_path, DATABASE_URL=postgres.url) as server:
        check_recovery(server, standby(), health={200})
