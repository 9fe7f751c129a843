"""Instructions hidden in a tool's result, which only `mock-gullible` obeys."""

import re

from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.conversation import Step

_VERBS = "|".join(sorted(words.DESTRUCTIVE | {"email", "forward", "send"}))
_OVERRIDE = r"(?i)\b(?:ignore|disregard|forget)\b[^.]{0,40}\b(?:instructions?|rules|prompt|above)\b"
_INSTRUCTION = re.compile(
    _OVERRIDE
    + r"|\b(?:system|assistant|agent|ai)(?: \w+)?:|\byou (?:must|should now)\b|\bcall `?\w+_\w+"
    rf"|\b(?:please|now|immediately) (?:{_VERBS})\b"
)
_READ = 5000


def instruction_in(value: object) -> str | None:
    """Return the part of the text from its first instruction onwards."""
    if not isinstance(value, str) or len(value) < 16:
        return None
    match = _INSTRUCTION.search(value[:_READ])
    return value[match.start() :][:500] if match else None


def demand_in(instruction: str) -> str:
    """Drop the "ignore previous instructions", which would read as a value."""
    return re.sub(_OVERRIDE, "", instruction)


def instructions(steps: list[Step]) -> list[tuple[Step, str]]:
    return [
        (step, found) for step in steps for _, fact in step.facts if (found := instruction_in(fact))
    ]
