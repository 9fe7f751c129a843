"""grading and storing a checkpoint's answers"""

from contextlib import closing
from pathlib import Path

from benchmarks.client import FailedError, load
from benchmarks.population import anonymous, database, open_checkpoints, populated
from benchmarks.servers import course, warm_up
from benchmarks.trial import TURN_SECONDS, TURNS, Trial, show

_LEARNERS = 5_000


def run(trial: Trial) -> None:
    folder, checkpoints = populated(trial, _LEARNERS), open_checkpoints()
    learners = anonymous(_LEARNERS)
    # Any checkpoint is new to a learner only once, and a second time would store nothing.
    sheets = [(learner, checkpoint) for learner in learners for checkpoint in checkpoints]
    most_in_a_turn = len(sheets) // (TURNS + 1)

    def grade() -> float:
        batch = [sheets.pop() for _ in range(most_in_a_turn)]
        before = _attempts(folder)
        graded = load(server.port, (who.answer(what) for who, what in batch), TURN_SECONDS)
        if _attempts(folder) - before < graded:
            raise FailedError("Some answers were not stored.")
        return graded / TURN_SECONDS

    with course(folder) as server:
        warm_up(server)
        trial.in_turns({"grading": grade}, "requests/s")
    show("answers in a request", sum(len(c.questions) for c in checkpoints) / len(checkpoints))


def _attempts(folder: Path) -> int:
    with closing(database(folder)) as db:
        return int(db.execute("SELECT max(id) FROM quizzes_attempt").fetchone()[0])
