"""The scenarios in lessons/scenarios, and the runs that they script."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from courseapp import paths
from courseapp.engine.content.cache import built_once
from courseapp.engine.content.files import ContentError, Problem, read_yaml
from courseapp.engine.runtime.events import Event
from courseapp.engine.runtime.scenario_file import Move, Scenario
from courseapp.engine.runtime.state import MoveError
from courseapp.engine.wire.dialect import Dialect

if TYPE_CHECKING:
    from courseapp.engine.runtime.loop import Loop

__all__ = ["Scenario", "load_scenarios", "play", "problem_in"]


@built_once
def load_scenarios() -> dict[str, Scenario]:
    """Load the scenarios in order, or raise `ContentError` with the mistakes in every file."""
    scenarios, problems = {}, list[Problem]()
    for file in sorted((paths.LESSONS / "scenarios").glob("*.yaml")):
        try:
            scenarios[file.stem] = _read(file)
        except ContentError as error:
            problems += error.problems
    if problems:
        raise ContentError(*problems)
    return dict(sorted(scenarios.items(), key=lambda item: item[1].order))


def play(name: str, dialect: Dialect, *, in_call_order: bool = True) -> list[Event]:
    """Play the scenario's script and return its events.

    Without `in_call_order` it is played by a runtime that appends results as they finish.
    """
    return list(_played(name, dialect, in_call_order))


def problem_in(name: str, location: tuple[str | int, ...], message: str) -> Problem:
    return read_yaml(paths.LESSONS / "scenarios" / f"{name}.yaml").problem(location, message)


@built_once
def _played(name: str, dialect: Dialect, in_call_order: bool) -> tuple[Event, ...]:
    # LangGraph is slow to import, and listing scenarios does not need it.
    from courseapp.engine.runtime.loop import Loop

    scenario = load_scenarios()[name]
    loop = Loop([], dialect, in_call_order=in_call_order)
    loop.configure(scenario.config)
    for index, move in enumerate(scenario.script):
        loop.run(move.before_request)
        try:
            _make(move, loop)
        except MoveError as error:
            problem = problem_in(name, ("script", index), f"in {dialect.label}: {error}")
            raise ContentError(problem) from None
    loop.run()
    return tuple(loop.events)


def _make(move: Move, loop: "Loop") -> None:
    if move.before_request not in (None, loop.state.requests + 1):
        raise MoveError(f"The run is not about to send request {move.before_request}.")
    if move.say:
        loop.say(move.say)
    elif move.review:
        loop.decide(next(iter(loop.state.reviews), ""), move.review, move.detail)
    elif move.tamper:
        loop.tamper(move.tamper)
    elif move.change:
        loop.configure(move.change.applied_to(loop.config))
    else:
        loop.step()


def _read(file: Path) -> Scenario:
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", file.stem):
        raise ContentError(Problem(file, 1, "name it in lower case with hyphens: it is a URL"))
    return read_yaml(file).validate(Scenario)
