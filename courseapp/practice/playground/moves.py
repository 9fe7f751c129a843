"""What each button does to a run."""

from collections.abc import Callable
from typing import TYPE_CHECKING, get_args

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.state import CAN_SPEAK, MoveError, cut_at
from courseapp.practice.playground import limits
from courseapp.practice.playground.be_the_model import model_turn
from courseapp.practice.playground.submission import Submission

if TYPE_CHECKING:
    from courseapp.engine.runtime.loop import Loop

_FORK = "Fork of "


def start(submission: Submission) -> None:
    config = submission.new_config() if "model" in submission.post else submission.viewed.config
    submission.title = submission.post.get("example") or submission.post.get("prompt", "")
    loop = submission.open(0, config=config)
    _say(submission, loop, "example" if "example" in submission.post else "prompt")


def say(submission: Submission) -> None:
    if submission.title.startswith(_FORK):
        # From here on it is about something else.
        submission.title = submission.post.get("prompt", "")
    _say(submission, submission.open(), "prompt")


def _say(submission: Submission, loop: "Loop", field: str) -> None:
    loop.say(submission.text(field, limits.PROMPT_CHARACTERS, missing="Type a message first."))
    if "stepping" not in submission.post:
        loop.run()


def step(submission: Submission) -> None:
    submission.open().step()


def run_to_end(submission: Submission) -> None:
    loop = submission.open()
    loop.step()
    loop.run()


def decide(submission: Submission) -> None:
    loop = submission.open()
    pending = list(loop.state.reviews)
    call_id = pending[submission.option("review", range(len(pending)))]
    decision = submission.option("decision", get_args(ev.Decision))
    loop.decide(call_id, decision, submission.text("text", limits.SAMPLE_CHARACTERS))
    loop.run()


def tamper(submission: Submission) -> None:
    loop = _open_to_break(submission)
    loop.tamper(submission.option("tamper", get_args(ev.Tamper)))
    loop.run()


def edit(submission: Submission) -> None:
    loop = _open_to_break(submission)
    loop.edit(submission.text("text", limits.EDITOR_CHARACTERS))
    loop.run()


def _open_to_break(submission: Submission) -> "Loop":
    keep = submission.viewed.breaking_point
    if keep is not None and submission.viewed.moves_from(keep):
        return _open_fork(submission, keep)
    return submission.open(None if keep == len(submission.viewed.events) else keep)


def write(submission: Submission) -> None:
    loop = submission.open()
    loop.write_results(submission.text("text", limits.EDITOR_CHARACTERS))
    loop.run()


def reply(submission: Submission) -> None:
    """Answer a request in the model's place, in a fork if that would undo more than a reply."""
    post = submission.post
    turn = model_turn(submission.viewed, post.get("request"), post)
    if turn is None:
        raise MoveError("There is no such request to reply to.")
    text = submission.text("text", limits.SAMPLE_CHARACTERS)
    said = turn.proposed_calls if "proposed" in post else turn.said(post.get("tool", ""), text)
    if not said:
        raise MoveError("The mock has proposed no whole call.")
    if turn.needs_fork or submission.viewed.is_challenge:
        # A challenge is the model's to pass, so this copy leaves it and the attempt stands.
        submission.scenario_name = ""
        loop = _open_fork(submission, turn.keep)
    else:
        loop = submission.open(None if turn.is_next else turn.keep)
    loop.reply_as_model(said)
    loop.run(turn.number + 1 if "stepping" in post else None)


def rename(submission: Submission) -> None:
    submission.title = submission.text("title", limits.TITLE_CHARACTERS, missing="Type a title.")
    submission.open(len(submission.viewed.events))


def undo(submission: Submission) -> None:
    """Take back a change by hand. If other moves followed it, do so in a fork and repeat them."""
    if (damage := submission.viewed.last_damage) is None:
        raise MoveError("There is nothing to undo.")
    later = submission.viewed.moves_from(damage + 1)
    loop = _open_fork(submission, damage) if later else submission.open(damage)
    for event in later:
        if isinstance(event, ev.Configured) and loop.state.can_configure:
            loop.configure(event.config)
        loop.run()
        if isinstance(event, ev.UserSaid) and loop.state.phase in CAN_SPEAK:
            loop.say(event.text)


def rewind(submission: Submission) -> None:
    submission.open(_cut(submission))


def fork(submission: Submission) -> None:
    whole = len(submission.viewed.events)
    _open_fork(submission, _cut(submission) if "at" in submission.post else whole)


def _open_fork(submission: Submission, keep: int) -> "Loop":
    """Open a new run of the first `keep` events, named after the last message among them."""
    viewed = submission.viewed
    if not (viewed.is_challenge and submission.scenario_name):
        # What a scenario's title and notes describe may have been cut off.
        said = [event.text for event in viewed.events[:keep] if isinstance(event, ev.UserSaid)]
        submission.title, submission.scenario_name = _FORK + said[-1], ""
    return submission.open(keep, as_new=True)


def _cut(submission: Submission) -> int:
    events = submission.viewed.events
    return cut_at(events, submission.option("at", range(1, len(events))))


def apply_settings(submission: Submission) -> None:
    submission.open(config=submission.new_config()).run()


def run_again(submission: Submission) -> None:
    """Send the first prompt again in a new run, under the form's settings or the latest ones."""
    viewed = submission.viewed
    if not viewed.scenario:
        submission.title = viewed.prompts[0]
    config = submission.new_config() if "model" in submission.post else viewed.config
    loop = submission.open(0, config=config, as_new=True)
    loop.say(viewed.prompts[0])
    loop.run()


MOVES: dict[str, Callable[[Submission], None]] = {
    "say": say,
    "step": step,
    "run": run_to_end,
    "decide": decide,
    "tamper": tamper,
    "edit": edit,
    "write": write,
    "reply": reply,
    "rename": rename,
    "undo": undo,
    "rewind": rewind,
    "fork": fork,
    "apply": apply_settings,
    "again": run_again,
}
