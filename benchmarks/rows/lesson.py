"""a lesson that the learner has worked through"""

from contextlib import ExitStack
from functools import partial

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from benchmarks.client import HOST, Request, rate
from benchmarks.population import anonymous, finished_lessons, populated, populated_by, seed
from benchmarks.servers import course, warm_up
from benchmarks.trial import TURN_SECONDS, Trial, at_least, show

_LEARNERS = 500


def run(trial: Trial) -> None:
    url, signed_in = finished_lessons()[0].url, seed().signed_in
    by_cookie = [learner.get(url) for learner in anonymous(_LEARNERS)]
    with ExitStack() as servers:
        ours = servers.enter_context(course(populated(trial, _LEARNERS)))
        work = {"by cookie": (ours, by_cookie), "signed in": (ours, [signed_in.get(url)])}
        if trial.against:
            folder = populated_by(trial.against, trial, _LEARNERS)
            other = servers.enter_context(course(folder, trial.against))
            work["by cookie, the other release"] = (other, by_cookie)
        warm_up(*{server for server, _ in work.values()})
        contenders = {
            name: partial(rate, server.port, requests, TURN_SECONDS)
            for name, (server, requests) in work.items()
        }
        rates = trial.in_turns(contenders, "requests/s")
    if trial.against:
        at_least("ours / the other", rates["by cookie"] / rates["by cookie, the other release"], 2)
    show("queries, signed in", _queries(signed_in.get(url)))


def _queries(request: Request) -> int:
    connection.ensure_connection()
    with CaptureQueriesContext(connection) as queries:
        Client(headers={"Host": HOST, **request.headers}).get(request.path)
    connection.close()
    return len(queries)
