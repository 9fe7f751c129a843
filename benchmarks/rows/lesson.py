"""a lesson that the learner has worked through"""

from functools import partial

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from benchmarks.client import HOST, Request, rate
from benchmarks.population import anonymous, finished_lessons, populated, seed
from benchmarks.servers import course, warm_up
from benchmarks.trial import TURN_SECONDS, Trial, show

_LEARNERS = 500


def run(trial: Trial) -> None:
    url, signed_in = finished_lessons()[0].url, seed().signed_in
    work = {
        "lesson, by cookie": [each.get(url) for each in anonymous(_LEARNERS)],
        "lesson, signed in": [signed_in.get(url)],
    }
    with course(populated(trial, _LEARNERS)) as server:
        warm_up(server)
        contenders = {
            name: partial(rate, server.port, requests, TURN_SECONDS)
            for name, requests in work.items()
        }
        trial.in_turns(contenders, "requests/s")
    show("queries, signed in", _queries(signed_in.get(url)))


def _queries(request: Request) -> int:
    connection.ensure_connection()
    with CaptureQueriesContext(connection) as queries:
        Client(headers={"Host": HOST, **request.headers}).get(request.path)
    connection.close()
    return len(queries)
