import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from courseapp.engine.content.cache import built_once


def test_threads_that_ask_together_share_one_build():
    builds = []

    @built_once
    def catalogue(name):
        builds.append(name)
        time.sleep(0.05)
        return object()

    with ThreadPoolExecutor(30) as pool:
        built = set(pool.map(catalogue, ["lessons", "notes"] * 15))
    assert (len(built), sorted(builds)) == (2, ["lessons", "notes"])


def test_a_build_that_failed_is_tried_again():
    outcomes = iter(["mistake", "7"])
    number = built_once(lambda: int(next(outcomes)))
    with pytest.raises(ValueError, match="mistake"):
        number()
    assert (number(), number()) == (7, 7)
