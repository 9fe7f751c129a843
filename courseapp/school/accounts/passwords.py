"""Django's password views, with this site's forms and pages."""

import logging
from typing import Any

from django.conf import settings
from django.contrib.auth import views
from django.contrib.messages.views import SuccessMessageMixin
from django.core import mail
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse_lazy
from django.utils.decorators import method_decorator
from django.views.decorators.cache import never_cache

from courseapp.school.accounts import forms, sessions
from courseapp.school.accounts.pages import done
from courseapp.school.accounts.signing_in import clear_failures
from courseapp.web.learners.identity import anonymous_learner
from courseapp.web.waiting import waiting

logger = logging.getLogger(__name__)
_NOT_SENT = (
    "This site cannot send e-mail just now, so no link was sent. "
    "Try again later, or ask whoever runs it to set a new password for you."
)


class Change(SuccessMessageMixin, views.PasswordChangeView):  # type: ignore[type-arg]
    form_class = forms.PasswordChangeForm
    template_name = "accounts/password.html"
    success_url = reverse_lazy("accounts:home")
    success_message = "Your password has been changed, and other browsers have been signed out."


@method_decorator(never_cache, "dispatch")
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
        try:
            with waiting():
                # Tried whatever the address, so that an outage does not show who has an account.
                with mail.get_connection():
                    pass
                return super().form_valid(form)
        except OSError as error:
            # Its message may quote the address.
            code = getattr(error, "smtp_code", None) or error.errno
            reason = f"{type(error).__name__} {code or ''}".strip()
            logger.error("No password reset link was sent (%s). Check COURSEAPP_SMTP_URL.", reason)
            form.add_error(None, _NOT_SENT)
            return self.render_to_response(self.get_context_data(form=form), status=503)


class Reset(views.PasswordResetConfirmView):
    form_class = forms.ResetPasswordForm
    template_name = "accounts/new_password.html"

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"anonymous": anonymous_learner(self.request)}

    def get_user(self, uidb64: str) -> Any:
        account: Any = super().get_user(uidb64)
        return account if account and account.is_active else None

    def form_valid(self, form: Any) -> HttpResponse:
        account = form.save()
        del self.request.session[views.INTERNAL_RESET_SESSION_TOKEN]
        clear_failures(account)
        sessions.sign_in(self.request, account, with_work=form.claims_work)
        return done(self.request, "Your password has been changed, and you are signed in.")
