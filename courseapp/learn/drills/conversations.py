"""Sound conversations, made up from lessons/drills.yaml by a seeded generator."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from pydantic import Field, field_validator

from courseapp import paths
from courseapp.engine.content.cache import built_once
from courseapp.engine.content.files import Authored, read_yaml
from courseapp.engine.mock.serving.replies import build_reply
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.profile import MOCK_REASONING_MODEL
from courseapp.engine.wire.transcript import Call, Message, Request, Result, Text, Tool, ToolChoice


class Lookup(Authored):
    """A tool of one parameter, with its outputs and the words around them."""

    name: str
    description: str
    parameter: str
    ask: str
    say: str
    outputs: dict[str, str] = Field(min_length=3)

    @field_validator("outputs")
    @classmethod
    def _distinct(cls, outputs: dict[str, str]) -> dict[str, str]:
        if len(set(outputs.values())) < len(outputs):
            raise ValueError("two outputs are the same, so a swap of them could not be seen")
        return outputs

    def declaration(self, *, strict: bool) -> Tool:
        properties = {self.parameter: {"type": "string"}}
        schema = {"type": "object", "properties": properties, "required": [self.parameter]}
        return Tool(
            name=self.name,
            description=self.description,
            schema=schema | ({"additionalProperties": False} if strict else {}),
            strict=strict or None,
        )


class Subject(Authored):
    system: str
    tools: tuple[Lookup, ...] = Field(min_length=3)


class DrillFile(Authored):
    # By a lesson's slug: the ids of the kinds that it teaches.
    lessons: dict[str, tuple[str, ...]] = {}
    subjects: tuple[Subject, ...] = Field(min_length=1)


@built_once
def load_drill_file() -> DrillFile:
    return read_yaml(paths.LESSONS / "drills.yaml").validate(DrillFile)


@dataclass(frozen=True)
class Conversation:
    """It ends with the results of the last calls, which the model has yet to read."""

    subject: Subject
    request: Request

    def log(self) -> list[str]:
        """Return what each tool really returned."""
        return [
            f"{call.name}({value!r}) → {lookup.outputs[value]!r}"
            for call, lookup, value in self._lookups(self.request.messages)
        ]

    def next_answer(self, sent: Request) -> str:
        """Return what a model would say on reading the last results of `sent` by their ids."""
        outputs = {part.call_id: part.text for part in sent.parts() if isinstance(part, Result)}
        last = [message for message in self.request.messages if message.calls][-1:]
        return " ".join(
            lookup.say.format(value=value, output=outputs[call.id])
            for call, lookup, value in self._lookups(last)
        )

    def _lookups(self, messages: list[Message]) -> Iterator[tuple[Call, Lookup, str]]:
        by_name = {lookup.name: lookup for lookup in self.subject.tools}
        for call in (call for message in messages for call in message.calls):
            lookup = by_name[call.name]
            yield call, lookup, json.loads(call.arguments)[lookup.parameter]


def make_conversation(dice: Random, dialect: Dialect, turns: int) -> Conversation:
    subject = dice.choice(load_drill_file().subjects)
    strict = dice.random() < 0.4
    request = Request(
        model=dice.choice(["mock", "mock", MOCK_REASONING_MODEL]),
        messages=[Message(role="system", parts=[Text(text=subject.system)])],
        tools=[lookup.declaration(strict=strict) for lookup in subject.tools],
    )
    conversation = Conversation(subject, request)
    salt = str(dice.random())
    for turn in range(turns):
        if turn:
            answer = conversation.next_answer(request)
            request.messages.append(build_reply(request, dialect, answer, salt=salt).message)
        lookup = dice.choice(subject.tools)
        values = dice.sample(list(lookup.outputs), dice.choice([1, 2, 2]))
        question = Text(text=lookup.ask.format(" and ".join(values)))
        request.messages.append(Message(role="user", parts=[question]))
        calls = [
            Call(id=None, name=lookup.name, arguments=json.dumps({lookup.parameter: value}))
            for value in values
        ]
        called = build_reply(request, dialect, calls, salt=salt).message
        request.messages.append(called)
        for call, value in zip(called.calls, values, strict=True):
            result = Result(call_id=call.id, content=[Text(text=lookup.outputs[value])])
            request.messages.append(Message(role="tool", parts=[result]))
    # Some reasoning models refuse a forced choice.
    if dice.random() < 0.6 and request.model != MOCK_REASONING_MODEL:
        request.tool_choice = ToolChoice(mode="required", names=[dice.choice(subject.tools).name])
    return conversation
