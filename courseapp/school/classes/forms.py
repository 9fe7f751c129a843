import unicodedata
from datetime import date
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.contrib.auth import get_user_model
from django.core.exceptions import ObjectDoesNotExist
from django.core.validators import MaxValueValidator, MinValueValidator

from courseapp.learn.progress.certificates import NameForm
from courseapp.school.browser_work import AsksWhoseWork
from courseapp.school.classes.models import Classroom, new_token
from courseapp.school.classes.tasks import all_tasks, counted_tasks
from courseapp.web.learners.models import Learner

# Back must not type it in again for the next person at the browser.
_FORGOTTEN_ON_BACK = {"autocomplete": "off"}
_PLAUSIBLE_DATE = [MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(2100, 1, 1))]


class ClassForm(NameForm):
    name = forms.CharField(
        label="Name of the class",
        max_length=100,
        help_text="Learners see it when they join.",
        error_messages={"required": "Give the class a name."},
    )


class NewClassForm(ClassForm):
    # The same for both requests of a double click, and different each time the page is opened.
    nonce = forms.CharField(required=False, initial=new_token, widget=forms.HiddenInput)


class SettingsForm(ClassForm):
    requires_id = forms.BooleanField(
        label="Require a student id", required=False, help_text="A gradebook matches marks by it."
    )
    requires_account = forms.BooleanField(
        label="Require an account",
        required=False,
        help_text="Without one, a learner who clears their cookies loses their marks.",
    )


class PlaceForm(NameForm):
    """A member's name and student id."""

    name = forms.CharField(
        label="Your name, as the instructor knows it",
        max_length=100,
        widget=forms.TextInput(_FORGOTTEN_ON_BACK),
        error_messages={"required": "Type the name to put on the roster."},
    )
    student_id = forms.CharField(
        label="Student id",
        max_length=64,
        required=False,
        widget=forms.TextInput(_FORGOTTEN_ON_BACK),
        error_messages={"required": "This class needs your student id."},
    )

    def __init__(self, *args: Any, requires_id: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["student_id"].required = requires_id
        hint = "As in the school’s records, with any leading zeros."
        self.fields["student_id"].help_text = hint if requires_id else f"Optional. {hint}"

    def clean_student_id(self) -> str:
        # An id copied from a web page or a PDF may carry marks that cannot be seen.
        typed = unicodedata.normalize("NFKC", self.cleaned_data["student_id"])
        text = "".join(c for c in typed if unicodedata.category(c) != "Cf").strip()
        # Moodle reads an id of 0 as none, and gives that row's marks to another student.
        if typed and (text == "0" or not text.isprintable() or not any(map(str.isalnum, text))):
            raise forms.ValidationError("That is not a student id.")
        self.fields["student_id"].run_validators(text)
        return text


class JoinForm(AsksWhoseWork, PlaceForm):
    if_mine = "Yes, it is mine"
    if_other = "No, set it aside until I leave this computer"


class MemberForm(PlaceForm):
    """What an instructor can set for one member."""

    name = forms.CharField(label="Name", max_length=100)
    extra_days = forms.IntegerField(
        label="Extra days",
        min_value=0,
        max_value=365,
        required=False,
        help_text="Added to each of this learner’s due dates.",
    )

    def clean_extra_days(self) -> int:
        return self.cleaned_data["extra_days"] or 0


class CoInstructorForm(forms.Form):
    account = forms.CharField(label="Account name", max_length=60)

    def clean_account(self) -> Learner:
        name = self.cleaned_data["account"]
        try:
            # Not by e-mail address, which would tell the instructor whose it is.
            if "@" not in unicodedata.normalize("NFKC", name):
                return Learner.objects.get(
                    account=get_user_model().objects.get_by_natural_key(name)
                )
        except ObjectDoesNotExist:
            pass
        raise forms.ValidationError("No account has that name. It is on their account page.")


@cache
def _time_zones() -> list[tuple[str, str]]:
    cities = (name for name in available_timezones() if "/" in name and "Etc/" not in name)
    return [(name, name.replace("_", " ")) for name in ["UTC", *sorted(cities)]]


class WorkForm(forms.Form):
    """Which tasks count, and when each lesson and the exam are due."""

    counted = forms.MultipleChoiceField(
        choices=lambda: [(task.key, task.title) for task in all_tasks()],
        error_messages={"required": "Tick at least one piece of work."},
    )
    time_zone = forms.ChoiceField(
        choices=_time_zones, help_text="Work is on time until the end of its due date there."
    )
    late_cap = forms.IntegerField(
        label="Late work can earn up to (%)",
        min_value=0,
        max_value=100,
        help_text="100 is no penalty, and 0 no credit. Points earned on time are always kept.",
    )

    def __init__(self, data: Any, classroom: Classroom) -> None:
        counted = [task.key for task in counted_tasks(classroom)]
        super().__init__(data, initial=vars(classroom) | {"counted": counted})
        self.units = list(dict.fromkeys(task.unit for task in all_tasks()))
        for unit in self.units:
            self.fields[f"due-{unit}"] = forms.DateField(
                required=False,
                initial=classroom.due_dates.get(unit),
                input_formats=["%Y-%m-%d"],
                validators=_PLAUSIBLE_DATE,
                widget=forms.DateInput({"type": "date"}),
                error_messages={"invalid": "Write the date as in 2027-01-31."},
            )

    def sections(self) -> list[dict[str, Any]]:
        """Return each unit's tasks and the field for its date."""
        return [
            {
                "tasks": [task for task in all_tasks() if task.unit == unit],
                "due": self[f"due-{unit}"],
            }
            for unit in self.units
        ]

    def changes(self) -> dict[str, Any]:
        """Return the class's new field values."""
        fields = dict(self.cleaned_data)
        days = {unit: fields.pop(f"due-{unit}") for unit in self.units}
        return fields | {"due_dates": {unit: day.isoformat() for unit, day in days.items() if day}}
