"""what one address can store on a public site, sending the costliest answers that are allowed"""

import json
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

from django.urls import reverse

from benchmarks.client import FailedError, Request, exchange
from benchmarks.population import database, finished_lessons, populated
from benchmarks.servers import public_course
from benchmarks.trial import Trial, show
from benchmarks.visitors import Visitor, open_question
from courseapp.learn.quizzes.kinds.write import Write

# Each of these takes 12 bytes as stored JSON, and an answer may have 10,000 characters.
_PADDING = "\N{HAMMER}" * 9_900
_CLASS = 40


def run(trial: Trial) -> None:
    folder = populated(trial, 1)
    with public_course(folder) as server:
        measure = partial(_measure, folder, server.port)
        measure("drafts, 40 learners", map(partial(_write, True), range(trial.scaled(1000))))
        measure("answers, 40 learners", map(partial(_write, False), range(trial.scaled(2400))))
        # The quota takes minutes to reach at the allowed rate, so the counters are cleared.
        alone = (_write(False, number, Visitor(100)) for number in range(trial.scaled(400)))
        measure("answers, one learner with no rate limit", alone, partial(_forget_rates, folder))
        measure("first saves by new learners", map(_first_save, range(trial.scaled(1000))))


def _measure(
    folder: Path,
    port: int,
    name: str,
    requests: Iterable[Request],
    before_each: Callable[[], None] = lambda: None,
) -> None:
    def status(request: Request) -> int:
        before_each()
        return exchange(port, request).status

    _forget_rates(folder)
    before = _megabytes(folder)
    with ThreadPoolExecutor(2) as pool:
        statuses = list(pool.map(status, requests))
    if unexpected := {status for status in statuses if status >= 300} - {413, 429}:
        raise FailedError(f"{name}: some were answered {unexpected}")
    refused = sum(status in (413, 429) for status in statuses)
    print(f"  {name}: {len(statuses):,} requests")
    show("  accepted", sum(status < 300 for status in statuses))
    show("  refused", refused)
    show("  stored", _megabytes(folder) - before, "MB")


def _write(as_draft: bool, number: int, learner: Visitor | None = None) -> Request:
    sheet, question = open_question(Write)
    text = json.dumps({"role": "user", "content": f"{number}{_PADDING}"}, ensure_ascii=False)
    fields = {question.field: text, "question": question.field, "overwrite": "on"}
    learner = learner or Visitor(2 + number % _CLASS)
    return learner.post(sheet.draft_action if as_draft else sheet.action, fields)


def _first_save(number: int) -> Request:
    lesson = finished_lessons()[0]
    place = {"place": lesson.sections[0].anchor}
    return Visitor(1000 + number).post(reverse("progress:reading", args=[lesson.slug]), place)


def _forget_rates(folder: Path) -> None:
    with closing(database(folder)) as db, db:
        db.execute("DELETE FROM hosting_tally")


def _megabytes(folder: Path) -> float:
    in_use = "SELECT (page_count - freelist_count) * page_size"
    with closing(database(folder)) as db:
        query = f"{in_use} FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        return float(db.execute(query).fetchone()[0] / 1e6)
