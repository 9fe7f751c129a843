from typing import Any

from django import forms

from courseapp.learn.drills.generating import ERROR, Drill
from courseapp.learn.drills.kinds import SOUND


class DiagnosisForm(forms.Form):
    named = forms.ChoiceField(
        error_messages=dict.fromkeys(["required", "invalid_choice"], "Choose one of these.")
    )
    place = forms.CharField(required=False)

    def __init__(self, drill: Drill, *args: Any) -> None:
        super().__init__(*args)
        self.drill = drill
        self.fields["named"].choices = [(kind.id, kind.title) for kind in drill.options]  # type: ignore[attr-defined]

    def clean_place(self) -> str:
        """Return the place, or nothing where the answer needs none."""
        place: str = self.cleaned_data["place"]
        if self.drill.level is ERROR or self.cleaned_data.get("named") == SOUND.id:
            return ""
        if place not in self.drill.places:
            raise forms.ValidationError("Select the part of the request where the fault is.")
        return place

    def is_correct(self) -> bool:
        place, drill = self.cleaned_data["place"], self.drill
        is_named = self.cleaned_data["named"] == drill.kind.id
        return bool(is_named and (not place or place in drill.faulty_places))
