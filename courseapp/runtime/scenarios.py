"""The scenarios in lessons/scenarios, and the runs that they script."""

import re
from dataclasses import replace
from pathlib import Path

from courseapp import paths
from courseapp.content.cache import built_once
from courseapp.content.files import ContentError, Document, Problem, read_yaml
from courseapp.runtime.config import Config, ToolConfig
from courseapp.runtime.events import Event
from courseapp.runtime.loop import Loop, MoveError
from courseapp.runtime.scenario_file import Move, Scenario, Settings, ToolEntry
from courseapp.runtime.toolbox import SHOP_TOOLS, declare
from courseapp.wire import jsontext
from courseapp.wire.dialects.base import Dialect

__all__ = ["DEFAULT_CONFIG", "Scenario", "load_scenarios", "play"]

DEFAULT_CONFIG = Config(tools=tuple(map(declare, SHOP_TOOLS)))
# A scripted second takes two real milliseconds.
_PACE = 0.002


@built_once
def load_scenarios() -> dict[str, Scenario]:
    """By name. Raises `ContentError` with the mistakes in every file."""
    scenarios, problems = {}, list[Problem]()
    for file in sorted((paths.LESSONS / "scenarios").glob("*.yaml")):
        try:
            scenarios[file.stem] = _read(file)
        except ContentError as error:
            problems += error.problems
    if problems:
        raise ContentError(*problems)
    return dict(sorted(scenarios.items(), key=lambda item: item[1].order))


def play(name: str, dialect: Dialect) -> list[Event]:
    """The scenario's whole run, the same every time. KeyError if there is no such scenario."""
    return list(_played(name, dialect))


@built_once
def _played(name: str, dialect: Dialect) -> tuple[Event, ...]:
    scenario = load_scenarios()[name]
    loop = Loop([], dialect, pace=_PACE)
    loop.configure(_apply(scenario.settings, DEFAULT_CONFIG))
    for index, move in enumerate(scenario.script):
        loop.run(move.before_request)
        try:
            _make(move, loop)
        except MoveError as error:
            document = read_yaml(paths.LESSONS / "scenarios" / f"{name}.yaml")
            problem = document.problem(("script", index), f"in {dialect.label}: {error}")
            raise ContentError(problem) from None
    loop.run()
    return tuple(loop.events)


def _make(move: Move, loop: Loop) -> None:
    if move.before_request not in (None, loop.state.requests + 1):
        raise MoveError(f"The run is not about to send request {move.before_request}.")
    if move.say:
        loop.say(move.say)
    elif move.review:
        loop.decide(next(iter(loop.state.reviews), ""), move.review, move.detail)
    elif move.tamper:
        loop.tamper(move.tamper)
    elif move.change:
        loop.configure(_apply(move.change, loop.config))
    else:
        loop.step()


def _apply(settings: Settings, config: Config) -> Config:
    config = replace(config, **settings.model_dump(exclude={"tools"}, exclude_none=True))
    if settings.tools is None:
        return config
    return replace(config, tools=tuple(map(_tool, settings.tools)))


def _tool(entry: ToolEntry | str) -> ToolConfig:
    if isinstance(entry, str):
        entry = ToolEntry(name=entry)
    given = entry.model_dump(exclude_none=True)
    if entry.parameters is not None and entry.sample is not None:
        jsontext.load(entry.parameters)
        return ToolConfig(**{"description": "", **given})
    if entry.name not in SHOP_TOOLS or entry.parameters or entry.sample:
        raise ValueError(f"name one of {', '.join(SHOP_TOOLS)}, or give parameters and sample")
    return replace(declare(entry.name), **given)


def _read(file: Path) -> Scenario:
    document = read_yaml(file)
    if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", file.stem):
        raise ContentError(Problem(file, 1, "name it in lower case with hyphens: it is a URL"))
    scenario = document.validate(Scenario)
    _check_tools(document, ("settings",), scenario.settings)
    for index, move in enumerate(scenario.script):
        if move.change:
            _check_tools(document, ("script", index, "change"), move.change)
    return scenario


def _check_tools(document: Document, location: tuple[str | int, ...], settings: Settings) -> None:
    for index, entry in enumerate(settings.tools or []):
        try:
            _tool(entry)
        except ValueError as error:
            raise ContentError(document.problem((*location, "tools", index), str(error))) from None
