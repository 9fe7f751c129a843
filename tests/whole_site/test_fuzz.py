"""A short run by default. scripts/fuzz makes it a long one."""

import os
import random
import signal
import time
import traceback
from collections import Counter
from contextlib import contextmanager

import pytest

from tests.whole_site.fuzzing import Targets

SEED = os.environ.get("FUZZ_SEED", "0")
SCALE = int(os.environ.get("FUZZ_SCALE", "1"))
CASES = {"mock_api": 300, "lab_api": 30, "inspector": 100, "form": 100, "address": 70}
# A case takes milliseconds. This only ends one that would never finish.
HANG_SECONDS = 120


class Hang(BaseException):
    """Not an Exception, so that nothing in the product can swallow it."""


@contextmanager
def watchdog():
    if not hasattr(signal, "SIGALRM"):
        yield
        return

    def give_up(*frame):
        raise Hang

    usual = signal.signal(signal.SIGALRM, give_up)
    signal.alarm(HANG_SECONDS)
    try:
        yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, usual)


def fuzz(targets, name, failures):
    statuses, slowest = Counter(), (0, 0)
    for case in range(CASES[name] * SCALE):
        targets.sent.clear()
        began = time.process_time()
        try:
            with watchdog():
                status = getattr(targets, name)(random.Random(f"{SEED} {case}")).status_code
            assert status < 500
            statuses[status] += 1
        except (Exception, Hang) as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            failures.setdefault(
                (type(error), where.filename, where.lineno),
                f"{name}, seed {SEED}, case {case}: {targets.sent!a:.1500}\n"
                f"{traceback.format_exc(limit=-6)!s:.3000}",
            )
        slowest = max(slowest, (round(time.process_time() - began, 2), case))
    print(f"{name}: {dict(statuses.most_common())}; slowest (CPU seconds, case) {slowest}")
    return statuses


def test_damaged_input_gives_no_server_error_and_no_hang(tour):
    targets, failures = Targets(tour), {}

    statuses = {name: fuzz(targets, name, failures) for name in CASES}

    if failures:
        pytest.fail("\n".join(failures.values()).encode(errors="replace").decode(), pytrace=False)
    for name, counts in statuses.items():
        assert counts[200] > counts.total() / 10, f"too little of {name} gets past the first check"
