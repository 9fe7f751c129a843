"""Runs one framework's entries, each with its proof, against a mock of its own."""

import contextlib
import io
import json
import sys
import threading
import time
import traceback

import pytest

from courseapp.engine.mock.api.loopback import serving


class Overlap:
    """Counts how many calls of a tool are under way at once."""

    def __init__(self, expected):
        self.expected, self.running, self.peak = expected, 0, 0
        self.lock, self.reached = threading.Lock(), threading.Event()

    def work(self):
        with self.lock:
            self.running += 1
            self.peak = max(self.peak, self.running)
            if self.running == self.expected:
                self.reached.set()
        self.reached.wait(10)
        # Room for one call too many to start.
        time.sleep(0.1)
        with self.lock:
            self.running -= 1
        return "4 units"


def run(shown, proof):
    with serving() as mock, contextlib.redirect_stdout(io.StringIO()) as printed:
        names = {"__name__": "__main__"}
        try:
            exec(
                compile(shown.replace("http://127.0.0.1:8000/mock", mock.url), "entry", "exec"),
                names,
            )
            output = printed.getvalue()
            assert {request.status for request in mock.requests} == {200}, mock.requests
            names |= {"mock": mock, "raises": pytest.raises, "Overlap": Overlap}
            names |= {
                "A7": "How many of A7 are in stock?",
                "BOTH": "How many of A7 and B2 are in stock?",
            }
            exec(compile(proof, sys.argv[1], "exec"), names)
        except (Exception, pytest.fail.Exception):
            return {"error": f"{traceback.format_exc()}\nLast requests: {mock.requests[-2:]}"}
    return {"printed": output}


if __name__ == "__main__":
    print(json.dumps({slug: run(**entry) for slug, entry in json.load(sys.stdin).items()}))
