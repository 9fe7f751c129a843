"""Calls that a result itself asks for: a second try after an error, or the next page."""

import re
from dataclasses import replace
from typing import Any

from courseapp.engine.mock.arguments.evidence import Value, has_form
from courseapp.engine.mock.arguments.values import fits
from courseapp.engine.mock.planning.intents import Intent
from courseapp.engine.mock.reading import Field, Step, ToolSketch
from courseapp.engine.mock.reading.fields import NUMERIC
from courseapp.engine.mock.reading.quantities import read_number
from courseapp.engine.schemas import argument_problems
from courseapp.engine.wire.transcript import JSONObject

MAX_PAGES = 10

_FINAL = re.compile(r"(?i)\b(?:do not|don't|never) (?:retry|try|call)|\brejected\b|\bdenied\b")
_PASSING = re.compile(r"(?i)time[d ]*out|did not (?:finish|complete)|temporar|unavailable|\b503\b")
_INVITED = re.compile(r"(?i)\b(?:try again|retry)\b")
_SUGGESTED = re.compile(
    r"(?i)\b(?:did you mean|one of|try|use)\b[\s:\[]{1,4}['\"`]?"
    r"([\w@./-]*\w(?-i: [A-Z]\w+){0,3})"
)
_BOUND = re.compile(
    r"(?i)\b(?:at most|at least|maximum|minimum|only|up to)\D{1,8}(\d{1,15}(?:\.\d+)?)"
)
CURSORS = ("cursor", "page", "page_token", "pageToken", "offset")


def again(tool: ToolSketch, step: Step, args: JSONObject, reason: str) -> Intent:
    """Return a call like that of the step, with whatever its result changed."""
    same, new = [Value(None, "As in the call before.")], [Value(None, "The result gave it.")]
    sources = {key: same if step.args.get(key) == value else new for key, value in args.items()}
    return Intent(tool, args, reason=reason, sources=sources)


def is_slip(step: Step, tools: dict[str, ToolSketch]) -> bool:
    """Tell whether the call failed through the model's fault, so the plan still wants it."""
    tool = tools.get(step.call.name)
    if tool is None or step.call.args is None:
        # After a hand-off, the history holds calls to the other agent's tools.
        return not step.hands_off
    return step.error is not None and bool(argument_problems(tool.schema, step.args))


def not_yet_made(wanted: list[Intent], steps: list[Step], tools: list[ToolSketch]) -> list[Intent]:
    """Return the calls still to make. An edited call counts as made, and two slips end it."""
    if not steps:
        return wanted
    by_name = {tool.name: tool for tool in tools}
    slips = [step for step in steps if is_slip(step, by_name)]
    if len({step.round for step in slips}) > 1:
        return []
    made = [step for step in steps if step not in slips]
    pending = [call for call in wanted if not any(map(call.is_call, made))]
    for step in unplanned(wanted, steps, tools):
        edited = next((call for call in pending if call.tool.name == step.call.name), None)
        pending = [call for call in pending if call is not edited]
    return pending


def unplanned(wanted: list[Intent], steps: list[Step], tools: list[ToolSketch]) -> list[Step]:
    """Return the calls that someone else made or edited."""
    by_name = {tool.name: tool for tool in tools}
    steps_made = (step for step in steps if not step.hands_off and not is_slip(step, by_name))
    return [
        step
        for step in steps_made
        if not any(call.is_call(step) for call in wanted) and not _is_sequel(step, steps)
    ]


def _is_sequel(step: Step, steps: list[Step]) -> bool:
    """Tell whether the call is a second try or a later page, which no plan holds."""
    before = [s for s in steps if s.round == step.round - 1 and s.call.name == step.call.name]
    return any(other.error for other in before) or bool(before and step.args.keys() & CURSORS)


def corrections(steps: list[Step], tools: list[ToolSketch]) -> list[Intent]:
    """Return a second try at each call that has just failed, if the error shows how."""
    by_name = {tool.name: tool for tool in tools}
    # What a reviewer has edited is no longer the model's to correct.
    failed = [step for step in steps if step.error and not step.was_edited]
    retries = []
    for step in failed:
        is_new = step.round == steps[-1].round and not _is_sequel(step, failed)
        if is_new and step.call.name in by_name and not is_slip(step, by_name):
            tool = by_name[step.call.name]
            if (args := _corrected(tool, step.args, step.error or "")) is not None:
                retries.append(again(tool, step, args, "The error showed how to try again."))
    return retries


def next_pages(steps: list[Step], tools: list[ToolSketch]) -> list[Intent]:
    pages = []
    for step in (s for s in steps if s.round == steps[-1].round and isinstance(s.value, dict)):
        same = [other.args for other in steps if other.call.name == step.call.name]
        cursors = ((t, f) for t in tools if t.name == step.call.name for f in t.fields)
        for tool, field in (pair for pair in cursors if pair[1].path[0] in CURSORS):
            key = field.path[0]
            cursor = step.value.get(f"next_{key}") or step.value.get(
                f"next{key[0].upper()}{key[1:]}"
            )
            args = {**step.args, key: cursor}
            if cursor and fits(field.schema, cursor) and args not in same and len(same) < MAX_PAGES:
                pages.append(again(tool, step, args, "The result said that there is more."))
    return pages


def _corrected(tool: ToolSketch, args: JSONObject, error: str) -> JSONObject | None:
    if _FINAL.search(error):
        return None
    # The field that the error names or quotes is the likeliest culprit.
    fields = [field for field in tool.fields if len(field.path) == 1 and field.path[0] in args]
    fields.sort(key=lambda f: (f.path[0] not in error, str(args[f.path[0]]) not in error))
    for field in fields:
        value = _suggestion(field, error, args[field.path[0]])
        if value != args[field.path[0]] and fits(field.schema, value):
            return {**args, field.path[0]: value}
    # A write that timed out may have happened, so only a read is repeated unasked.
    if _INVITED.search(error) or (_PASSING.search(error) and not tool.may_change):
        return args
    return None


def _suggestion(field: Field, error: str, tried: object) -> Any:
    if field.kind in NUMERIC:
        match = _BOUND.search(error)
        return read_number(match[1]) if match else None
    for match in _SUGGESTED.finditer(error):
        # After "try" or "use", only a quoted word or a code is a value.
        is_quoted = error[match.start(1) - 1] in "'\"`"
        if match[0][0] in "dDoO" or is_quoted or any(c.isdigit() for c in match[1]):
            return match[1]
    # "The closest match is A7" names one other value of the same form.
    form = replace(field, example=str(tried))
    named = {word for word in re.findall(r"[A-Z][\w-]*\d", error) if has_form(form, word)} - {
        str(tried)
    }
    return named.pop() if len(named) == 1 else None
