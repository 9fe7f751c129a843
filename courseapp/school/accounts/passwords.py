"""Django's password views, with this site's forms and pages."""

from typing import Any

from django.conf import settings
from django.contrib.auth import views
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse_lazy

from courseapp.school.accounts import forms, sessions
from courseapp.school.accounts.pages import done
from courseapp.school.accounts.signing_in import clear_failures
from courseapp.web.waiting import waiting


class Change(SuccessMessageMixin, views.PasswordChangeView):  # type: ignore[type-arg]
    form_class = forms.PasswordChangeForm
    template_name = "accounts/password.html"
    success_url = reverse_lazy("accounts:home")
    success_message = "Your password has been changed, and other browsers have been signed out."


class Forgotten(SuccessMessageMixin, views.PasswordResetView):  # type: ignore[type-arg]
    form_class = forms.ForgottenPasswordForm
    template_name = "accounts/forgotten.html"
    subject_template_name = "accounts/reset_subject.txt"
    email_template_name = "accounts/reset_email.txt"
    success_url = reverse_lazy("accounts:home")
    success_message = "If an account has that address, a link is on its way. It works for an hour."

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not settings.SMTP_URL:
            return render(request, "accounts/no_email.html")
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        with waiting():  # For the mail server.
            return super().form_valid(form)


class Reset(views.PasswordResetConfirmView):
    form_class = forms.NewPasswordForm
    template_name = "accounts/new_password.html"

    def get_user(self, uidb64: str) -> Any:
        account: Any = super().get_user(uidb64)
        return account if account and account.is_active else None

    def form_valid(self, form: Any) -> HttpResponse:
        account = form.save()
        del self.request.session[views.INTERNAL_RESET_SESSION_TOKEN]
        clear_failures(account)
        sessions.sign_in(self.request, account)
        return done(self.request, "Your password has been changed, and you are signed in.")
