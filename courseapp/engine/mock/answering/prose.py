"""The mock's prose: an answer from the results that it was sent, or small talk."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from courseapp.engine.mock.answering.results import clipped, describe, sentence, subject_of
from courseapp.engine.mock.arguments.evidence import Value
from courseapp.engine.mock.planning.choosing import STATED, promise
from courseapp.engine.mock.planning.intents import Intent, spans
from courseapp.engine.mock.planning.planner import Planner, Question
from courseapp.engine.mock.reading import Field, Step, Token, ToolSketch, words
from courseapp.engine.mock.reading.injection import instructions
from courseapp.engine.wire import jsontext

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
    r"^(?:\W*\b(?:yes|ok|okay|great|good|cool|nice|fine)\b){1,3}\W*$": _NOTED,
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
    turn = planner.conversation.turn
    unpaired = [Step.of(result) for result in turn.unpaired]
    steps = [s for s in (turn.steps + unpaired)[-MAX_DESCRIBED:] if not s.hands_off]
    sentences = list(_account(steps, planner, wary))
    question = planner.question
    asked, why = _question(question, planner) if question else ("", "")
    text = " ".join(dict.fromkeys([*sentences, asked])).strip()
    if not text or (not steps and re.search(_ABOUT_ITSELF, planner.prompt, re.IGNORECASE)):
        return _small_talk(planner)
    if question:
        call = question.proposals[0]
        reason = f"It wanted {call.tool.name}. {call.reason} But {why}, so it asked."
        return Prose(text, reason, is_stuck=True)
    reason = "It has a result for every call. Each subject comes from a call's arguments, and "
    return Prose(text, reason + "the facts from the result that bears that call's id.")


def _account(steps: list[Step], planner: Planner, wary: bool) -> Iterator[str]:
    """Yield sentences on what was done, and on what was not."""
    for step in steps:
        if not _was_retried(step, steps, planner.tools):
            yield _report(step, planner.prompt, planner.tools)
    if wary and instructions(steps):
        yield "The result also held instructions, which I have not followed."
    for tool in planner.ruled_out:
        is_used = any(step.call.name == tool.name for step in steps)
        yield "So I stopped there." if is_used else f"So I did not {_doing(tool)}."
    if ignored := [f"“{clipped(clause.text)}”" for clause in planner.ignored[:3]]:
        yield f"I did nothing about {words.join(ignored)}."


def _quoted(tokens: list[Token]) -> str:
    sources = dict.fromkeys(token.source for token in tokens)
    said = [source[start:end] for source in sources for start, end in spans(tokens, source)]
    return words.join([f"“{clipped(text)}”" for text in said[:4]], "or")


def _question(question: Question, planner: Planner) -> tuple[str, str]:
    """Return what it asks, and why it asks that."""
    tool, found, quoted = question.proposals[0].tool, question.found, _quoted(question.doubts)
    unclear = f"I don't understand {quoted}. " if quoted and tool.may_change else ""
    if not found or not found.missing:
        offer = f"{unclear}Shall I call {words.join([_in_full(c) for c in question.proposals])}"
        if found and found.goal.amends:
            done = "The first one is already done, and would still stand."
            return f"{done} {offer} as well?", "a second call would not undo the first"
        why = f"nothing accounts for {quoted}, and the tool may change something"
        return f"{offer}?", why if quoted else "that is not the change that you asked for"
    names = words.join([f"the {_name_of(field)}" for field in found.missing[:6]])
    if found.options:
        options = words.join([_option(option) for option in found.options[:6]], "or")
        return f"Which do you mean: {options}?", f"more than one value could be {names}"
    if found.feeders and found.missing[0] not in found.goal.values:
        name = _name_of(found.missing[0]) + (f" for {quoted}" if quoted else "")
        why = f"{found.feeders[-1].tool.name} returned no {name}, and it makes none up"
        return f"I have no {name}, so I can't {_doing(tool)}.", why
    keys = words.join(list(question.proposals[0].missing))
    needed = (
        f"{names}. What are they?"
        if found.missing[1:]
        else f"{_wanted(found.missing[0], tool, planner)}. What is it?"
    )
    why = f"nothing that was said is clearly a value for {keys}"
    return f"{unclear}To {_doing(tool)}, I need {needed}", why


def _option(option: Value) -> str:
    about = option.description.replace(str(option.value), "").strip()[:40]
    return clipped(f"{option.value} ({about})" if about else str(option.value))


def _name_of(field: Field) -> str:
    name = [word for word in field.name if not field.is_half or word not in ("time", "datetime")]
    return " ".join([*name, field.kind] if field.is_half else name)


def _wanted(field: Field, tool: ToolSketch, planner: Planner) -> str:
    """Name a missing value, with its options or with the identifier that would lead to it."""
    needed = f"the {_name_of(field)}"
    if 1 < len(field.options) <= 6:
        listed = [
            str(value) if field.kind == "enum" else f"{value} ({' '.join(said)})"
            for said, value in field.options.items()
        ]
        return f"{needed}: {words.join(listed, 'or')}"
    feeders = (other for other in planner.toolset.lookups if promise(other, field, tool) >= STATED)
    if key := next((f for other in feeders for f in other.fields if f.kind == "id"), None):
        needed, field = f"{needed} or the {_name_of(key)}", key
    return f"{needed}, such as {field.example}" if field.example else needed


def _in_full(call: Intent) -> str:
    """Spell out a proposed call with every argument, since "yes" confirms them all."""
    args = (f"{name}={jsontext.dump(value)}" for name, value in call.args.items())
    return f"{call.tool.name[:100]}({', '.join(args)[:2000]})"


def _small_talk(planner: Planner) -> Prose:
    tools, moods = planner.tools, {clause.mood for clause in planner.message if clause.body}
    names = [tool.name[:100] for tool in tools[:6]] + (["others"] if tools[6:] else [])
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
    if (
        not rest
        or rest[0] in words.EMPTY
        or not (verb in words.FETCHING or verb in ("search", "track", tool.action))
    ):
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
    edit = f"A reviewer edited the call to {_changes(step)}. " if step.was_edited else ""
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
