from django import forms

from courseapp.learn.progress.certificates import NameForm


class ClassForm(NameForm):
    name = forms.CharField(
        label="Name of the class",
        max_length=100,
        help_text="Learners see it when they join.",
        error_messages={"required": "Give the class a name."},
    )


class JoinForm(NameForm):
    name = forms.CharField(
        label="Your name, as the instructor knows it",
        max_length=100,
        widget=forms.TextInput({"autocomplete": "name"}),
        error_messages={"required": "Type the name to put on the roster."},
    )
