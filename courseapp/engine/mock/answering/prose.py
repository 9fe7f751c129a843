"""The mock's prose: an answer from the results that it was sent, or small talk."""

import re
from dataclasses import dataclass

from courseapp.engine.mock.answering.results import clipped, describe, sentence, subject_of
from courseapp.engine.mock.planning.chaining import Lack
from courseapp.engine.mock.planning.planner import Planner
from courseapp.engine.mock.planning.toolset import STATED, promise
from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.conversation import Step
from courseapp.engine.mock.reading.declarations import ToolSketch
from courseapp.engine.mock.reading.injection import instructions

MAX_DESCRIBED = 40
TOO_INTRICATE = "This request is too intricate for a mock model. Try fewer or simpler tools."

_NOTED = "Noted. Is there anything that I can look up or do?"
_ABOUT_ITSELF = r"\b(?:wh\w+ (?:are you|can you do|tools)|are you an?)\b|^\W*help\W*$"
_COURTESIES = {
    r"\b(?:thanks|thank you|cheers)\b": "You're welcome.",
    r"^\W*(?:no|nope|nah)\W*$": "All right, I won't.",
    r"\b(?:bye|goodbye)\b": "Goodbye.",
    r"\bhow are you\b": "Very well, thank you.{offer}",
    _ABOUT_ITSELF: "I'm a mock model.{offer}",
    r"^\W*(?:hello|hi|hey|good (?:morning|afternoon|evening))\W*(?:there\W*)?$": "Hello!{offer}",
    r"^(?:\W*\b(?:ok|okay|great|good|cool|nice|fine)\b){1,3}\W*$": _NOTED,
}
# An error's advice is meant for the model, not for the user.
_ADVICE = re.compile(
    r"(?i)(?<=[.!]) (?:do not|don't|ask|correct|tell|try|call|retry|fix|send|you may)\b.*"
)
_PREFIX = re.compile(r"(?i)^\W*(?:tool )?error\W+")


@dataclass(frozen=True, slots=True)
class Prose:
    text: str
    # Why it said this.
    reason: str
    # It asked for a value, or had no tool for the request.
    is_stuck: bool = False


def compose(planner: Planner, *, wary: bool) -> Prose:
    turn, tools = planner.conversation.turn, planner.tools
    unpaired = [Step.of(result) for result in turn.unpaired]
    steps = [s for s in (turn.steps + unpaired)[-MAX_DESCRIBED:] if not s.hands_off]
    sentences = [
        _report(step, turn.prompt, tools) for step in steps if not _was_retried(step, steps, tools)
    ]
    if wary and instructions(steps):
        sentences.append("The result also held instructions, which I have not followed.")
    used = {step.call.name for step in steps}
    for tool in planner.ruled_out:
        sentences.append(
            "So I stopped there." if tool.name in used else f"So I did not {_doing(tool)}."
        )
    lacking = [each for each in planner.chainer.lacking if not each.goal.is_tentative]
    text = " ".join(dict.fromkeys([*sentences, *(_question(each, tools) for each in lacking[:1])]))
    if not steps and re.search(_ABOUT_ITSELF, planner.prompt, re.IGNORECASE):
        return _small_talk(planner)
    if lacking:
        return Prose(text, _why_asked(lacking[0]), is_stuck=not lacking[0].source)
    if text:
        reason = "It has a result for every call. Each subject comes from a call's arguments, and "
        return Prose(text, reason + "the facts from the result that bears that call's id.")
    return _small_talk(planner)


def _question(lack: Lack, tools: list[ToolSketch]) -> str:
    doing = _doing(lack.goal.tool)
    if lack.held_back:
        doing = _doing(lack.goal.tool, subject_of(Step(lack.held_back.as_call())))
        if lack.goal.amends:
            return f"The first one is already done, and would still stand. Shall I {doing} as well?"
        return f"I can't be sure about “{clipped(lack.doubt)}”. Shall I {doing} anyway?"
    needed = words.join([f"the {' '.join(field.name)}" for field in lack.fields[:6]])
    if lack.source:
        return f"I have no {needed.removeprefix('the ')}, so I can't {doing}."
    if len(lack.options) > 1:
        options = words.join([clipped(str(each)) for each in lack.options[:6]], "or")
        return f"Which do you mean: {options}?"
    if len(lack.fields) > 1:
        return f"To {doing}, I need {needed}. What are they?"
    [field] = lack.fields
    feeders = (tool for tool in tools if promise(tool, field, lack.goal.tool) >= STATED)
    others = (each for tool in feeders for each in tool.fields if each.kind == "id")
    if not field.options and (other := next(others, None)):
        needed, field = f"{needed} or the {' '.join(other.name)}", other
    hint = f", such as {field.example}" if field.example else ""
    if 1 < len(field.options) <= 6:
        listed = [
            str(value) if field.kind == "enum" else f"{value} ({' '.join(said)})"
            for said, value in field.options.items()
        ]
        hint = f": {words.join(listed, 'or')}"
    return f"To {doing}, I need {needed}{hint}. What is it?"


def _why_asked(lack: Lack) -> str:
    names = words.join([".".join(field.path) for field in lack.fields[:6]])
    wanted = f"It wanted {lack.goal.tool.name}. {lack.goal.reason}"
    if lack.held_back and lack.goal.amends:
        return f"{wanted} But a second call would not undo the first, so it asked."
    if lack.doubt:
        return f"{wanted} But no argument or result accounts for “{lack.doubt}”, so it asked."
    if lack.source:
        return f"{wanted} But {lack.source.name} returned no {names}, and it makes none up."
    if len(lack.options) > 1:
        return f"{wanted} But more than one value could be {names}, so it asked."
    return f"{wanted} But nothing that was said is clearly a value for {names}, so it asked."


def _small_talk(planner: Planner) -> Prose:
    tools, moods = planner.tools, {each.mood for each in planner.message if each.opening}
    names = [tool.name[:100] for tool in tools[:6]] + ["others"] * (len(tools) > 6)
    offer = f" I can use {words.join(names)}." if tools else ""
    for pattern, reply in _COURTESIES.items():
        if re.search(pattern, planner.prompt, re.IGNORECASE):
            return Prose(reply.replace("{offer}", offer), "The message is small talk.")
    if "refusal" in moods and "question" not in moods:
        return Prose("All right, I won't.", "The message says what not to do, which is no request.")
    if moods and moods <= {"statement", "reason"}:
        return Prose(_NOTED, "The message states something, and asks for nothing.", is_stuck=True)
    if not tools:
        text = "I have no tools here, and as a mock model I know only what tools tell me."
        return Prose(text, "The request offers no tools.", is_stuck=True)
    reason = "No tool's name or description fits the words, and a change needs a plain request."
    text = f"None of my tools helps with that, and I know only what they tell me.{offer}"
    return Prose(text, reason, is_stuck=True)


def switched_off(tool: ToolSketch) -> str:
    return f"I would need to {_doing(tool)} to answer that, but I can't use tools in this reply."


def _doing(tool: ToolSketch, subject: str = "") -> str:
    """Word what a call does, as "look up the stock for A7" or "refund order 1042"."""
    verb, *rest = words.split(tool.name[:100]) or [""]
    about = f" for {subject}" if subject else ""
    if not rest or not (verb in words.FETCHING or verb in ("search", "track", tool.action)):
        return f"use {tool.name[:100]}{about}"
    verb, noun = "look up" if verb in ("get", "fetch", "lookup") else verb, " ".join(rest)
    return f"{verb} {subject}" if subject.startswith(f"{noun} ") else f"{verb} the {noun}{about}"


def _was_retried(step: Step, steps: list[Step], tools: list[ToolSketch]) -> bool:
    """Return whether the step failed and a later call took its place."""
    if step.error is None and step.call.args is not None:
        return False
    later = [other for other in steps if other.round > step.round]
    is_unknown = all(tool.name != step.call.name for tool in tools)
    return any(is_unknown or other.call.name == step.call.name for other in later)


def _report(step: Step, prompt: str, tools: list[ToolSketch]) -> str:
    subject = subject_of(step)
    if step.result is None:
        return f"I have no result yet for {subject or step.call.name[:100]}."
    edit = f"A reviewer edited the call to {_changes(step)}. " * step.was_edited
    if step.error is None:
        return edit + describe(step, prompt)
    reason = _ADVICE.sub("", _PREFIX.sub("", clipped(step.error)))
    attempted = (_doing(tool, subject) for tool in tools if tool.name == step.call.name)
    return f"{edit}I couldn't {next(attempted, 'do that')}. {sentence(reason or 'the tool failed')}"


def _changes(step: Step) -> str:
    before = step.call.args or {}
    changed = [
        f"{key} {value:.12g}" if isinstance(value, float) else f"{key} {value}"
        for key, value in step.args.items()
        if before.get(key) != value
    ]
    changed += [f"no {key}" for key in before if key not in step.args]
    return f"use {clipped(words.join(changed)).replace('_', ' ') or 'the same values'}"
