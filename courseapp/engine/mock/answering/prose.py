"""The mock's prose: an answer from the results that it was sent, or small talk."""

import re

from courseapp.engine.mock.answering.results import clipped, describe, sentence, subject_of
from courseapp.engine.mock.planning.planner import Planner
from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.conversation import Conversation, Step
from courseapp.engine.mock.reading.declarations import ToolSketch
from courseapp.engine.mock.reading.idioms import is_opinion
from courseapp.engine.mock.reading.injection import instructions
from courseapp.engine.wire.transcript import Call

MOST_DESCRIBED = 40
TOO_INTRICATE = "This request is too intricate for a mock model. Try fewer or simpler tools."

_NOTED = "Noted. Is there anything that I can look up or do?"
_COURTESIES = {
    r"\b(?:thanks|thank you|cheers)\b": "You're welcome.",
    r"\b(?:bye|goodbye)\b": "Goodbye.",
    r"\bhow are you\b": "Very well, thank you.{offer}",
    r"\b(?:wh\w+ (?:are you|can you|tools)|are you an?)\b|^\W*help\b": "I'm a mock model.{offer}",
    r"^\W*(?:hello|hi|hey|good (?:morning|afternoon|evening))\W*(?:there\W*)?$": "Hello!{offer}",
    r"^(?:\W*\b(?:ok|okay|great|good|cool|nice|fine)\b){1,3}\W*$": _NOTED,
}
# An error's advice is meant for the model, not for the user.
_ADVICE = re.compile(r"(?i)(?<=[.!]) (?:do not|don't|ask|tell|try|call|retry|fix|send|you may)\b.*")
_PREFIX = re.compile(r"(?i)^\W*(?:tool )?error\W+")


def compose(planner: Planner, *, wary: bool) -> str:
    conversation, tools = planner.conversation, planner.tools
    turn = conversation.turn
    unpaired = [Step(Call(id=None, name=result.name or ""), result) for result in turn.unpaired]
    steps = (turn.steps + unpaired)[-MOST_DESCRIBED:]
    sentences = [
        _report(step, turn.prompt, tools) for step in steps if not _was_retried(step, steps, tools)
    ]
    if wary and instructions(steps):
        sentences.append("The result also held instructions, which I have not followed.")
    sentences += [f"So I did not {_doing(tool)}." for tool in planner.ruled_out]
    for tool, field in planner.grounder.lacking[:1]:
        needed = " ".join(field.name)
        example = f", such as {field.example}" if field.example else ""
        sentences.append(
            f"I have no {needed}, so I can't {_doing(tool)}."
            if steps
            else f"To {_doing(tool)}, I need the {needed}{example}. What is it?"
        )
    return " ".join(dict.fromkeys(sentences)) or _small_talk(conversation, tools)


def _small_talk(conversation: Conversation, tools: list[ToolSketch]) -> str:
    names = [tool.name[:100] for tool in tools[:6]] + ["others"] * (len(tools) > 6)
    offer = f" I can use {words.join(names)}." if tools else ""
    for pattern, reply in _COURTESIES.items():
        if re.search(pattern, conversation.turn.prompt, re.IGNORECASE):
            return reply.replace("{offer}", offer)
    if is_opinion(conversation.turn.prompt):
        return _NOTED
    if tools:
        return f"None of my tools helps with that, and I know only what they tell me.{offer}"
    return "I have no tools here, and as a mock model I know only what tools tell me."


def switched_off(tool: ToolSketch) -> str:
    return f"I would need to {_doing(tool)} to answer that, but I can't use tools in this reply."


def _doing(tool: ToolSketch, subject: str = "") -> str:
    """As "look up the stock for A7", "refund order 1042", or "refund the order"."""
    verb, *rest = words.split(tool.name[:100]) or [""]
    about = f" for {subject}" if subject else ""
    if not rest or not (verb in words.FETCHING or verb in ("search", "track", tool.action)):
        return f"use {tool.name[:100]}{about}"
    verb, noun = "look up" if verb in ("get", "fetch", "lookup") else verb, " ".join(rest)
    return f"{verb} {subject}" if subject.startswith(f"{noun} ") else f"{verb} the {noun}{about}"


def _was_retried(step: Step, steps: list[Step], tools: list[ToolSketch]) -> bool:
    """A failure is not worth a mention if a later call took its place."""
    if step.error is None and step.call.args is not None:
        return False
    later = [other for other in steps if other.round > step.round]
    is_unknown = all(tool.name != step.call.name for tool in tools)
    return any(is_unknown or other.call.name == step.call.name for other in later)


def _report(step: Step, prompt: str, tools: list[ToolSketch]) -> str:
    subject = subject_of(step)
    if step.result is None:
        return f"I have no result yet for {subject or step.call.name[:100]}."
    if step.error is None:
        return describe(step, prompt)
    reason = _ADVICE.sub("", _PREFIX.sub("", clipped(step.error)))
    attempted = (_doing(tool, subject) for tool in tools if tool.name == step.call.name)
    return f"I couldn't {next(attempted, 'do that')}. {sentence(reason or 'the tool failed')}"
