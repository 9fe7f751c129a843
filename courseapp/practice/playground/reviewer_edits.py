"""What reviewers changed in calls' arguments."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from courseapp.engine.runtime import events as ev
from courseapp.engine.wire.transcript import JSONObject


@dataclass
class ReviewerEdit:
    tool: str
    # Such as `amount 18 → 5`.
    changes: str
    # The result tells the model of it.
    was_reported: bool = False


def edits_in(events: Sequence[ev.Event]) -> dict[str, ReviewerEdit]:
    """Collect the edits that changed something, by call id."""
    asked: dict[str, ev.ReviewAsked] = {}
    edits: dict[str, ReviewerEdit] = {}
    for event in events:
        if isinstance(event, ev.ReviewAsked):
            asked[event.call_id] = event
        elif isinstance(event, ev.ReviewDecided) and event.decision == "edit":
            call = asked[event.call_id]
            if changes := _changes(json.loads(call.given), json.loads(event.detail)):
                edits[event.call_id] = ReviewerEdit(call.name, changes)
        elif isinstance(event, ev.ResultAdded) and event.call_id in edits:
            edits[event.call_id].was_reported = event.text.startswith("Note: a reviewer edited")
    return edits


def _changes(before: JSONObject, after: JSONObject) -> str:
    def shown(value: object) -> str:
        return "left out" if value is None else json.dumps(value)

    names = (name for name in before | after if before.get(name) != after.get(name))
    return ", ".join(f"{n} {shown(before.get(n))} → {shown(after.get(n))}" for n in names)
