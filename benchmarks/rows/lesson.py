"""a lesson that the learner has worked through"""

from functools import partial

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from benchmarks.client import HOST, Request, rate
from benchmarks.population import anonymous, finished_lessons, populated, seed
from benchmarks.servers import course, settle
from benchmarks.trial import TURN_SECONDS, Trial, at_least, at_most, show

_LEARNERS = 500
_BARE = "bare view that reads the session"
_TUNED = "the same, with the site's own session store"


def run(trial: Trial) -> None:
    url, signed_in = finished_lessons()[0].url, seed().signed_in
    work = {
        "lesson, by cookie": [each.get(url) for each in anonymous(_LEARNERS)],
        "lesson, signed in": [signed_in.get(url)],
        _BARE: [signed_in.get("/bare/session")],
        _TUNED: [signed_in.get("/bare/tuned-session")],
    }
    with course(populated(trial, _LEARNERS)) as server:
        settle(server)
        contenders = {
            name: partial(rate, server.port, requests, TURN_SECONDS)
            for name, requests in work.items()
        }
        rates = trial.in_turns(contenders, "requests/s")
    bare, tuned = rates.pop(_BARE), rates.pop(_TUNED)
    for name, value in rates.items():
        at_least(f"{name} / bare", value / bare, 0.4)
        show(f"{name} / bare, with the site's store", value / tuned)
    at_most("queries, signed in", _queries(signed_in.get(url)), 5)


def _queries(request: Request) -> int:
    connection.ensure_connection()
    with CaptureQueriesContext(connection) as queries:
        Client(headers={"Host": HOST, **request.headers}).get(request.path)
    connection.close()
    return len(queries)
