"""The toy warehouse that several labs ask a learner to build."""

from courseapp.practice.labs.grading import Attempt


def units_of(sku: str) -> int:
    return sum(int(character) for character in sku if character.isdigit())


def pick_skus(attempt: Attempt, count: int) -> list[str]:
    """Pick SKUs whose stocks all differ, so that a result under the wrong id is always wrong."""
    by_units: dict[int, str] = {}
    while len(by_units) < count:
        sku = f"{attempt.random.choice('ABCDEFGHJK')}{attempt.random.randrange(1000, 10000)}"
        by_units[units_of(sku)] = sku
    return list(by_units.values())
