"""What each button does to a run."""

from collections.abc import Callable
from typing import TYPE_CHECKING, get_args

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.state import MoveError, cut_at
from courseapp.practice.playground import limits
from courseapp.practice.playground.session import Session

if TYPE_CHECKING:
    from courseapp.engine.runtime.loop import Loop


def start(session: Session) -> None:
    config = session.new_config() if "model" in session.post else session.bench.config
    session.title = session.post.get("example") or session.post.get("prompt", "")
    loop = session.open(0, config=config)
    _say(session, loop, "example" if "example" in session.post else "prompt")


def say(session: Session) -> None:
    _say(session, session.open(), "prompt")


def _say(session: Session, loop: "Loop", field: str) -> None:
    loop.say(session.text(field, limits.PROMPT_CHARACTERS, missing="Type a message first."))
    if "stepping" not in session.post:
        loop.run()


def step(session: Session) -> None:
    session.open().step()


def run_on(session: Session) -> None:
    loop = session.open()
    loop.step()
    loop.run()


def decide(session: Session) -> None:
    loop = session.open()
    pending = list(loop.state.reviews)
    call_id = pending[session.option("review", range(len(pending)))]
    decision = session.option("decision", get_args(ev.Decision))
    loop.decide(call_id, decision, session.text("text", limits.SAMPLE_CHARACTERS))
    loop.run()


def tamper(session: Session) -> None:
    loop = _open_to_break(session)
    loop.tamper(session.option("tamper", get_args(ev.Tamper)))
    loop.run()


def edit(session: Session) -> None:
    loop = _open_to_break(session)
    loop.edit(session.text("text", limits.EDITOR_CHARACTERS))
    loop.run()


def _open_to_break(session: Session) -> "Loop":
    keep = session.bench.breaking_point
    return session.open(None if keep == len(session.bench.events) else keep)


def write(session: Session) -> None:
    loop = session.open()
    loop.write_results(session.text("text", limits.EDITOR_CHARACTERS))
    loop.run()


def undo(session: Session) -> None:
    if session.bench.last_damage is None:
        raise MoveError("There is nothing to undo.")
    session.open(session.bench.last_damage)


def rewind(session: Session) -> None:
    session.open(_cut(session))


def fork(session: Session) -> None:
    session.title = f"Fork of {session.title.removeprefix('Fork of ')}"
    session.open(_cut(session) if "at" in session.post else len(session.bench.events), as_new=True)


def _cut(session: Session) -> int:
    events = session.bench.events
    return cut_at(events, session.option("at", range(1, len(events))))


def apply_settings(session: Session) -> None:
    session.open(config=session.new_config()).run()


def run_again(session: Session) -> None:
    """The first prompt under new settings, as a run of its own."""
    loop = session.open(0, config=session.new_config(), as_new=True)
    loop.say(session.bench.prompts[0])
    loop.run()


MOVES: dict[str, Callable[[Session], None]] = {
    "say": say,
    "step": step,
    "run": run_on,
    "decide": decide,
    "tamper": tamper,
    "edit": edit,
    "write": write,
    "undo": undo,
    "rewind": rewind,
    "fork": fork,
    "apply": apply_settings,
    "again": run_again,
}
