"""The steps of a diagram that never touch the wire: reviews, waits, and changes by hand."""

import json
from dataclasses import replace
from functools import partial

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime import tampering
from courseapp.web.ui.diagram import Lane, Step
from courseapp.web.ui.payload import render_payload
from courseapp.web.ui.player import Payload

_DECISIONS = {
    "accept": ("Accept", "The reviewer accepts the call as it stands."),
    "edit": ("Edit", "The reviewer changes the arguments, which are validated again."),
    "response": ("Respond", "The reviewer answers in the tool’s place, and it does not run."),
    "reject": ("Reject", "The reviewer rejects the call, and the tool does not run."),
}


def review_step(event: ev.ReviewAsked | ev.ReviewDecided) -> Step:
    if isinstance(event, ev.ReviewAsked):
        return Step(
            source="app",
            target="human",
            label="Ask for review",
            caption=f"{event.name} needs a person’s approval, so the run pauses before it.",
            call_ids=(event.call_id,),
            payload=lambda: render_payload(json.loads(event.returned), title="interrupt(…)"),
        )
    label, caption = _DECISIONS[event.decision]
    return Step(
        source="human",
        target="app",
        label=label,
        caption=caption,
        call_ids=(event.call_id,),
        payload=partial(render_payload, event.resume_value, title="Command(resume=…)"),
    )


def loop_step(event: ev.Event) -> Step | None:
    """Return the step for an event that changes the app's transcript or loop, if it is one."""
    match event:
        case ev.Tampered():
            label = tampering.LABELS[event.action]
            return work_step(
                "app", label, "The transcript is damaged before it is sent.", failed=True
            )
        case ev.Edited():
            return work_step("app", "Edit the request", "The next request is rewritten by hand.")
        case ev.ResultsWritten():
            payload = partial(render_payload, json.loads(event.messages), title="What you wrote")
            return work_step("app", "Your results", "You append the results.", payload=payload)
        case ev.Stopped(reason="truncated" | "bad-call"):
            caption = "Your app runs nothing, and leaves that reply out of the transcript."
            return work_step("app", "Discard the reply", caption)
        case ev.Stopped(reason="declined"):
            caption = "Your app runs nothing and does not retry. It tells the user, and stops."
            return work_step("app", "Tell the user", caption)
        case ev.Waited():
            why = (
                "as Retry-After asks"
                if event.was_told
                else "and would wait twice as long after another failure"
            )
            caption = f"Your app waits, {why}. Then it sends the same request again."
            step = work_step("app", f"Wait {event.ms / 1000:g} s", caption)
            return replace(step, wait_ms=event.ms)
        case ev.Stopped(reason="budget"):
            caption = "The model has used up its step budget, so your loop stops asking."
            return work_step("app", "Budget spent", caption, failed=True)
    return None


def work_step(
    lane: Lane, label: str, caption: str, *, failed: bool = False, payload: Payload | None = None
) -> Step:
    return Step(
        source=lane, target=lane, label=label, caption=caption, failed=failed, payload=payload
    )
