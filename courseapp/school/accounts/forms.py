import unicodedata
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.password_validation import validate_password
from django.core import mail
from django.core.exceptions import ValidationError
from django.template.loader import render_to_string

from courseapp.school.accounts.models import Account, folded
from courseapp.school.browser_work import AsksWhoseWork

PASSWORD_HINT = "At least 10 characters. A few unrelated words work well."
# Controls, and the marks that reverse the direction of the text around a name.
_UNSHOWABLE = {"Cc", "Cs", "Co"}
_DIRECTION_MARKS = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
# Otherwise Back types it in again, for the next person at the browser to read.
_FORGOTTEN_ON_BACK = {"autocomplete": "off"}


def _name_field(label: str, max_length: int, hint: str = "") -> forms.CharField:
    widget = forms.TextInput({"autofocus": True})
    field = auth_forms.UsernameField(
        label=label, max_length=max_length, widget=widget, help_text=hint
    )
    field.widget.attrs |= _FORGOTTEN_ON_BACK
    return field


def _password_field(label: str, autocomplete: str, hint: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, max_length=1000, widget=widget, help_text=hint)


def _email_field(hint: str) -> forms.EmailField:
    widget = forms.EmailInput(_FORGOTTEN_ON_BACK)
    return forms.EmailField(
        label="E-mail address", required=False, max_length=254, widget=widget, help_text=hint
    )


def _unused_email(email: str, owner: Account | None = None) -> str:
    holder = Account.objects.filter(email_key=folded(email)).first()
    if holder and holder != owner:
        raise ValidationError("Another account has that e-mail address.")
    return email


class SignUpForm(AsksWhoseWork, forms.Form):
    username = _name_field("Name", 60, "You sign in with it.")
    email = _email_field("Optional. You can sign in with it too.")
    password = _password_field("Password", "new-password", PASSWORD_HINT)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if settings.SMTP_URL:
            self.fields["email"].help_text = "Optional. It lets you reset a forgotten password."

    def clean_username(self) -> str:
        name = " ".join(self.cleaned_data["username"].split())
        if "@" in name:
            raise ValidationError("A name cannot contain @. Put your e-mail address below.")
        if any(unicodedata.category(c) in _UNSHOWABLE or c in _DIRECTION_MARKS for c in name):
            raise ValidationError("A name cannot contain control characters.")
        if not any(map(str.isalnum, name)):
            raise ValidationError("A name needs a letter or a digit.")
        if Account.objects.filter(name_key=folded(name)).exists():
            raise ValidationError("That name is taken. If it is yours, sign in.")
        return name

    def clean_email(self) -> str:
        return _unused_email(self.cleaned_data["email"])

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        validate_password(password, self.account())
        return password

    def account(self) -> Account:
        data = self.cleaned_data
        return Account(username=data.get("username", ""), email=data.get("email", ""))


class SignInForm(AsksWhoseWork, auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match an account.",
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Django sizes this field for a name, and an address can be longer.
        self.fields["username"] = _name_field("Name or e-mail address", 254)


class ConfirmForm(forms.Form):
    """Ask for the password, so that finding a browser signed in is not enough."""

    password = _password_field("Your password", "current-password")

    def __init__(self, account: Account, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.account = account

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        if not self.account.check_password(password):
            raise ValidationError("That is not your password.")
        return password


class EmailForm(ConfirmForm):
    email = _email_field("Leave it empty to remove your address.")
    field_order = ["email"]

    def clean_email(self) -> str:
        return _unused_email(self.cleaned_data["email"], self.account)


class NewPasswordForm(auth_forms.SetPasswordForm):  # type: ignore[type-arg]
    new_password1 = _password_field("New password", "new-password", PASSWORD_HINT)
    new_password2 = _password_field("New password again", "new-password")


class ResetPasswordForm(AsksWhoseWork, NewPasswordForm):
    """Set a password from an e-mailed link, and sign in."""


class PasswordChangeForm(NewPasswordForm, auth_forms.PasswordChangeForm):
    old_password = _password_field("Current password", "current-password")


class ForgottenPasswordForm(auth_forms.PasswordResetForm):
    email = forms.EmailField(
        label="E-mail address", max_length=254, widget=forms.EmailInput(_FORGOTTEN_ON_BACK)
    )

    def send_mail(self, *args: Any, **kwargs: Any) -> None:
        """Send the link, and let a failure be raised. Django's own method hides it."""
        subject_template, body_template, context, sender, recipient = args
        subject = render_to_string(subject_template, context).strip()
        mail.send_mail(subject, render_to_string(body_template, context), sender, [recipient])

    def get_users(self, email: str) -> list[Account]:
        return list(Account.objects.filter(email_key=folded(email), is_active=True))
