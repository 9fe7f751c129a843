from tests.live import Server
from tests.reliability.kill_run import Outcome, kill_run


def test_every_acknowledged_answer_survives_kills_once(tmp_path, database):
    with Server(tmp_path, "--workers", "2", **database) as server:
        outcome = kill_run(server, learners=20, kills=2)

    assert len(outcome.acknowledged) >= 60
    assert outcome.faults == {"lost": 0, "stored twice": 0, "misfiled": 0, "error replies": 0}


def test_the_run_would_notice_each_kind_of_fault():
    outcome = Outcome(
        acknowledged=[1_000_001, 1_000_002, 1_000_003],
        stored=[(7, 1_000_001), (7, 1_000_001), (8, 1_000_003)],
        error_statuses=[503],
    )

    assert outcome.faults == {"lost": 1, "stored twice": 1, "misfiled": 1, "error replies": 1}
