"""What the model does in each lab, and what it checks. The words are in lessons/labs/."""

from collections.abc import Callable

from courseapp.practice.labs.grading import Attempt, Moves
from courseapp.practice.labs.scripts import declaring, gates, production, round_trip, streaming

SCRIPTS: dict[str, Callable[[Attempt], Moves]] = {
    "round-trip": round_trip.play,
    "declaring-tools": declaring.play,
    "reading-the-reply": streaming.play,
    "your-runtime": gates.play,
    "the-loop-in-production": production.play,
}
