"""What release 0.1.0 stored of answers, once it has been migrated."""

import json
import sqlite3
from contextlib import closing

import pytest

from courseapp.learn.quizzes.catalogue import catalogue
from tests.live import Server
from tests.whole_site.test_upgrade import FOLDERS, restore

LONG = json.dumps({"write-first-result": ["x" * 100_000]})
ADDED = [
    # As long as the release allowed.
    ("review.long", LONG, "2999-01-01 00:00:00"),
    # Typed before the question was graded, so the release no longer showed it.
    ("lesson.superseded", json.dumps({"write-first-result": ["old"]}), "2001-01-01 00:00:00"),
]


@pytest.fixture(scope="module")
def databases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with restore(FOLDERS[0], folder / "course.sqlite3") as database:
        columns = "sheet, answers, saved_at, turn, revision, learner_id"
        database.executemany(f"INSERT INTO quizzes_draft ({columns}) VALUES (?,?,?,0,1,3)", ADDED)
    with Server(folder):
        pass
    with (
        restore(FOLDERS[0], ":memory:") as old,
        closing(sqlite3.connect(folder / "course.sqlite3")) as new,
    ):
        yield old, new


def drafts_in(database, sheet):
    rows = database.execute("SELECT question, answer FROM quizzes_draft WHERE sheet = ?", [sheet])
    return {question: json.loads(answer) for question, answer in rows}


def test_every_draft_that_was_showing_is_kept_whole(databases):
    old, new = databases
    showing = "SELECT sheet, answers FROM quizzes_draft WHERE sheet LIKE 'exam.%' OR learner_id = 4"
    drafts = [*old.execute(showing), ADDED[0][:2]]
    assert len(drafts) == 3
    for sheet, answers in drafts:
        assert drafts_in(new, sheet) == json.loads(answers)


def test_a_draft_that_had_been_graded_does_not_come_back(databases):
    assert drafts_in(databases[1], "lesson.superseded") == {}


def test_every_attempt_still_has_its_question_and_would_get_the_same_mark(databases):
    rows = list(
        databases[1].execute("SELECT question, dialect, answer, correct FROM quizzes_attempt")
    )
    assert len(rows) == databases[0].execute("SELECT count(*) FROM quizzes_attempt").fetchone()[0]
    for id, dialect, answer, correct in rows:
        question = catalogue().questions[id].in_dialect(dialect)
        assert question.grade(tuple(json.loads(answer))).correct == correct, id
