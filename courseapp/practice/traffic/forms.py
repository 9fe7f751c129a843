from typing import Any

from django import forms

from courseapp.engine.mock.serving.behaviours import FAILURES
from courseapp.engine.mock.serving.scripts import CALL_FAULTS, Cue, faulty_call
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.transcript import Call

MAX_LENGTH = 4000
_KINDS = {"call": "Call", "text": "Text", "failure": "Failure"}
_NEEDED = {
    "call": ("name", "Name the tool to call."),
    "text": ("text", "Write what the model should say."),
    "failure": ("failure", "Choose a failure."),
}


class StepForm(forms.Form):
    """One step of a script. Only the fields of the chosen kind count."""

    kind = forms.ChoiceField(choices=_KINDS.items(), initial="call")
    name = forms.CharField(
        label="Tool",
        max_length=128,
        required=False,
        widget=forms.TextInput({"class": "mono", "list": "seen-tools", "autocomplete": "off"}),
    )
    arguments = forms.CharField(
        label="Arguments, as JSON",
        max_length=MAX_LENGTH,
        required=False,
        widget=forms.Textarea({"class": "mono", "rows": 2, "placeholder": '{"sku": "A7"}'}),
    )
    fault = forms.ChoiceField(
        label="The call’s fault", choices=[("", "None"), *CALL_FAULTS.items()], required=False
    )
    parallel = forms.BooleanField(label="In parallel with the last call", required=False)
    text = forms.CharField(
        label="The model says",
        max_length=MAX_LENGTH,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )
    failure = forms.ChoiceField(label="What goes wrong", choices=FAILURES.items(), required=False)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if "kind" in data:
            needed, message = _NEEDED[data["kind"]]
            if data.get(needed) == "":
                self.add_error(needed, message)
        if data.get("kind") == "call" and "arguments" in data:
            self._read_arguments(data["arguments"] or "{}")
        return data

    def cue(self) -> Cue:
        data = self.cleaned_data
        if data["kind"] == "call":
            call = Call(id=None, name=data["name"], arguments=data["arguments"])
            return faulty_call(call, data["fault"]) if data["fault"] else Cue([call])
        if data["kind"] == "text":
            return Cue(data["text"].replace("\r\n", "\n"))
        return Cue(failure=data["failure"])

    def _read_arguments(self, text: str) -> None:
        try:
            value = jsontext.load(text)
        except jsontext.JSONTextError as error:
            return self.add_error("arguments", f"That is not JSON. {error}.")
        if not isinstance(value, dict):
            return self.add_error("arguments", "Arguments are one JSON object, in braces.")
        self.cleaned_data["arguments"] = jsontext.dump(value)
        return None
