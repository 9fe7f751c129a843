"""A run's settings, and the text that a learner types into it."""

import json
from dataclasses import replace
from typing import Any, get_args

from django import forms
from django.http import QueryDict

from courseapp.engine.mock.serving.behaviours import MODELS
from courseapp.engine.runtime.config import SMALL_REFUND, Choice, Config, ToolConfig
from courseapp.engine.runtime.toolbox import SHOP_TOOLS, declare
from courseapp.engine.schemas import schema_problems
from courseapp.engine.wire import jsontext
from courseapp.practice.playground import limits, real_model

_FAULTS = {
    "none": "No fault",
    "error": "Raises an error",
    "timeout": "Times out",
    "huge": "Returns a huge result",
    "injection": "Returns injected instructions",
}
_USERS = {"customer": "Ada, a customer", "guest": "A guest, not signed in", "staff": "Staff"}
_REVIEWS = {
    "always": "Always ask",
    "large": f"Let refunds up to £{SMALL_REFUND} through",
    "never": "Never ask",
}
_REAL = "real"
_FORCE = "tool:"
_NEW_TOOL = ToolConfig(
    name="",
    description="",
    parameters='{"type":"object","properties":{"city":{"type":"string"}},"required":["city"]}',
    sample='{"temp_c": 14, "conditions": "cloudy"}',
)


def indented(value: object) -> str:
    """JSON as an editor shows it."""
    return json.dumps(value, indent=2, ensure_ascii=False)


class TextField(forms.CharField):
    """A textarea with plain newlines: a browser's CRLF would count twice and reach the wire."""

    def __init__(self, *, rows: int, mono: bool = False, **kwargs: Any) -> None:
        attrs = {"rows": rows, **({"class": "mono", "spellcheck": "false"} if mono else {})}
        super().__init__(widget=forms.Textarea(attrs), **kwargs)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        # With `maxlength` a browser cuts a long paste short without a word.
        return {}


class ToolForm(forms.Form):
    enabled = forms.BooleanField(required=False)
    description = TextField(rows=2, required=False, max_length=limits.DESCRIPTION_CHARACTERS)
    fault = forms.ChoiceField(choices=_FAULTS)
    strict = forms.BooleanField(required=False)

    def __init__(self, data: QueryDict | None, tool: ToolConfig, prefix: str) -> None:
        initial = {name: getattr(tool, name, None) for name in self.base_fields}
        self.schema = json.loads(tool.parameters)
        initial["parameters"] = indented(self.schema)
        super().__init__(data, initial=initial, prefix=prefix, use_required_attribute=False)
        self.tool = tool

    def result(self) -> ToolConfig | None:
        return replace(self.tool, **self.cleaned_data)


class OwnToolForm(ToolForm):
    name = forms.RegexField(
        r"\A[A-Za-z0-9_.:-]+\Z",
        max_length=128,
        strip=True,
        error_messages={"invalid": "Use letters, digits, _ and -, with no spaces."},
    )
    parameters = TextField(
        rows=8, mono=True, max_length=limits.EDITOR_CHARACTERS, label="JSON Schema"
    )
    sample = TextField(
        rows=2, mono=True, max_length=limits.SAMPLE_CHARACTERS, label="Sample result"
    )
    remove = forms.BooleanField(required=False)

    def has_changed(self) -> bool:
        """Return False for a removed tool or a blank slot, so that neither is validated."""
        return not self["remove"].data and (bool(self.tool.name) or super().has_changed())

    def full_clean(self) -> None:
        self.empty_permitted = True
        super().full_clean()

    def clean_parameters(self) -> str:
        try:
            schema = jsontext.load(self.cleaned_data["parameters"])
        except jsontext.JSONTextError as error:
            raise forms.ValidationError(f"That is not valid JSON. {error}.") from None
        # Measured without its layout, so that a schema which fitted still fits once indented.
        if len(text := jsontext.dump(schema)) > limits.SCHEMA_CHARACTERS:
            raise forms.ValidationError(
                f"A schema may have {limits.SCHEMA_CHARACTERS:,} characters."
            )
        if problems := schema_problems(schema):
            raise forms.ValidationError([str(problem) for problem in problems])
        return text

    def result(self) -> ToolConfig | None:
        fields = {name: value for name, value in self.cleaned_data.items() if name != "remove"}
        return replace(self.tool, **fields) if fields else None


class SettingsForm(forms.Form):
    model = forms.ChoiceField()
    system = TextField(
        rows=2, required=False, max_length=limits.PROMPT_CHARACTERS, label="System prompt"
    )
    tool_choice = forms.ChoiceField(label="tool_choice")
    parallel = forms.BooleanField(required=False, label="Allow parallel calls")
    stream = forms.BooleanField(required=False, label="Stream the replies")
    max_tokens = forms.IntegerField(
        required=False, min_value=1, max_value=limits.MAX_TOKENS, label="Token limit"
    )
    step_budget = forms.IntegerField(min_value=1, max_value=limits.STEP_BUDGET)
    review = forms.ChoiceField(choices=_REVIEWS, label="Human review")
    user = forms.ChoiceField(choices=_USERS, label="Signed in as")
    manual = forms.BooleanField(required=False, label="Be the runtime: I write the results")

    def __init__(self, data: QueryDict | None, config: Config) -> None:
        initial = {name: getattr(config, name) for name in self.base_fields}
        if config.real:
            initial["model"] = _REAL
        if config.tool_choice == "required" and config.forced_tool:
            initial["tool_choice"] = _FORCE + config.forced_tool
        super().__init__(data, initial=initial, label_suffix="")
        tools = _with_whole_shop(config.tools)
        self._offer("model", _models(config))
        forced = {_FORCE + tool.name: f"force {tool.name}" for tool in tools}
        self._offer("tool_choice", {mode: mode for mode in get_args(Choice)} | forced)
        own = [tool for tool in tools if tool.sample is not None]
        if len(own) < limits.OWN_TOOLS:
            tools.append(_NEW_TOOL)
        self.tool_forms = [
            (ToolForm if tool.sample is None else OwnToolForm)(data, tool, f"tool{index}")
            for index, tool in enumerate(tools)
        ]

    def clean(self) -> None:
        if self.cleaned_data.get("model") == _REAL and self.cleaned_data.get("stream"):
            self.add_error("stream", "Only the mock’s replies can be streamed here.")
        taken = set(SHOP_TOOLS)
        for form in self.tool_forms:
            if form.is_valid() and (name := form.cleaned_data.get("name")):
                if name in taken:
                    form.add_error("name", "Another tool has that name.")
                taken.add(name)
        if any(form.errors for form in self.tool_forms):
            raise forms.ValidationError("A tool has a mistake.")

    def focus_first_mistake(self) -> None:
        """Focus the first wrong field, which may be screens below the button."""
        wrong = (field for form in (self, *self.tool_forms) for field in form if field.errors)
        if first := next(wrong, None):
            first.field.widget.attrs["autofocus"] = True

    def config(self) -> Config:
        fields = dict(self.cleaned_data)
        if fields["tool_choice"].startswith(_FORCE):
            fields["forced_tool"] = fields["tool_choice"].removeprefix(_FORCE)
            fields["tool_choice"] = "required"
        if fields["model"] == _REAL and (model := real_model.configured()):
            fields |= {"model": model.name, "real": True}
        return Config(
            tools=tuple(filter(None, (form.result() for form in self.tool_forms))), **fields
        )

    def _offer(self, name: str, choices: dict[str, str]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = list(choices.items())


def _models(config: Config) -> dict[str, str]:
    models = {name: f"{name}: {description}" for name, description in MODELS.items()}
    if not config.real:
        models.setdefault(config.model, config.model)
    if model := real_model.configured():
        models[_REAL] = f"{model.name}: a real model"
    return models


def _with_whole_shop(tools: tuple[ToolConfig, ...]) -> list[ToolConfig]:
    """List the shop's tools first, with those that the run lacks switched off."""
    present = {tool.name for tool in tools}
    absent = [replace(declare(name), enabled=False) for name in SHOP_TOOLS if name not in present]
    return sorted([*tools, *absent], key=lambda tool: tool.sample is not None)
