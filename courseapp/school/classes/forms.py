from django import forms

from courseapp.learn.progress.certificates import NameForm
from courseapp.school.classes.models import new_token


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


class JoinForm(NameForm):
    name = forms.CharField(
        label="Your name, as the instructor knows it",
        max_length=100,
        # Back must not type it in again for the next person at the browser.
        widget=forms.TextInput({"autocomplete": "off"}),
        error_messages={"required": "Type the name to put on the roster."},
    )
