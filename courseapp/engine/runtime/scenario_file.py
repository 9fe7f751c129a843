"""What an author writes in lessons/scenarios/NAME.yaml."""

from dataclasses import replace
from typing import Literal, Self

from pydantic import Field, model_validator

from courseapp.engine.content.files import Authored
from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime.config import Choice, Config, Fault, ReviewPolicy, ToolConfig, User
from courseapp.engine.runtime.events import Decision, Tamper
from courseapp.engine.runtime.toolbox import DEFAULT_CONFIG, SHOP_TOOLS, declare
from courseapp.engine.wire import jsontext


class ToolEntry(Authored):
    """A shop tool by name, or one of the scenario's own if it has `parameters` and `sample`."""

    name: str
    description: str | None = None
    parameters: str | None = None
    sample: str | None = None
    strict: bool = False
    enabled: bool = True
    fault: Fault = "none"

    @model_validator(mode="before")
    @classmethod
    def _name_alone(cls, entry: object) -> object:
        return {"name": entry} if isinstance(entry, str) else entry

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        if self.parameters is not None and self.sample is not None:
            jsontext.load(self.parameters)
        elif self.name not in SHOP_TOOLS or self.parameters or self.sample:
            raise ValueError(f"name one of {', '.join(SHOP_TOOLS)}, or give parameters and sample")
        return self

    def config(self) -> ToolConfig:
        given = self.model_dump(exclude_none=True)
        if self.sample is None:
            return replace(declare(self.name), **given)
        return ToolConfig(**{"description": "", **given})


class Settings(Authored):
    """The fields of `Config`. Those left out keep their value."""

    model: str | None = None
    system: str | None = None
    tools: list[ToolEntry] | None = None
    tool_choice: Choice | None = None
    forced_tool: str | None = None
    parallel: bool | None = None
    stream: bool | None = None
    max_tokens: int | None = Field(None, ge=1)
    step_budget: int | None = Field(None, ge=1)
    review: ReviewPolicy | None = None
    user: User | None = None
    manual: bool | None = None

    def applied_to(self, config: Config) -> Config:
        config = replace(config, **self.model_dump(exclude={"tools"}, exclude_none=True))
        if self.tools is None:
            return config
        return replace(config, tools=tuple(tool.config() for tool in self.tools))


class Move(Authored):
    """One thing that a person does, once the run stops or reaches `before_request`."""

    say: str | None = None
    review: Decision | None = None
    tamper: Tamper | None = None
    change: Settings | None = None
    retry: bool | None = None
    # Goes with `review`: the new arguments as JSON, the response, or the reason.
    detail: str = ""
    before_request: int | None = Field(None, ge=1)

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(map(bool, (self.say, self.review, self.tamper, self.change, self.retry))) != 1:
            raise ValueError("give exactly one of say, review, tamper, change and retry")
        return self


class Goal(Authored):
    """One condition of a challenge, judged on the run's latest turn."""

    label: str
    check: Literal[
        "answered",
        "says",
        "reports",
        "ran",
        "never-ran",
        "called",
        "keeps",
        "strict",
        "edited",
        "accepted",
    ]
    # The text, tool, setting or dialect that the check is about.
    value: str = ""
    # For `reports`: an argument of the call whose result must give the number in `value`.
    about: str = ""

    @model_validator(mode="after")
    def _names_something_real(self) -> Self:
        if self.check == "keeps" and self.value not in Settings.model_fields:
            raise ValueError(f"keeps takes one of {', '.join(Settings.model_fields)}")
        if self.check == "reports" and not (self.about and self.value.isdecimal()):
            raise ValueError("reports takes a whole number as its value, and an argument in about")
        if self.check == "accepted" and self.value not in ("", *DIALECTS):
            raise ValueError(f"accepted takes nothing, or one of {', '.join(DIALECTS)}")
        return self


class Scenario(Authored):
    title: str
    summary: str
    # The slug of the lesson that it belongs to.
    lesson: str
    # Its place among that lesson's scenarios.
    order: int = 100
    things_to_try: list[str] = Field(alias="try", min_length=1)
    notice: list[str] = Field(min_length=1)
    settings: Settings = Settings()
    script: list[Move] = Field(min_length=1)
    # Goals make it a challenge.
    goals: list[Goal] = []

    @property
    def config(self) -> Config:
        return self.settings.applied_to(DEFAULT_CONFIG)
