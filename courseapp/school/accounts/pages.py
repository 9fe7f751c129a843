"""Responses that the account views share."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from courseapp.school.accounts import sessions
from courseapp.web.learners.identity import current_learner
from courseapp.web.learners.owners import Owner, form_owner


def account_page(request: HttpRequest, status: int = 200, **context: Any) -> HttpResponse:
    context |= {
        "account": sessions.signed_in_account(request),
        "learner": current_learner(request),
        "sends_email": bool(settings.SMTP_URL),
        "notices": messages.get_messages(request),
    }
    return render(request, "accounts/home.html", context, status=status)


def form_page(request: HttpRequest, name: str, form: BaseForm, **context: Any) -> HttpResponse:
    context["notices"] = messages.get_messages(request)
    return render(request, f"accounts/{name}.html", {"form": form, **context})


def done(request: HttpRequest, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("accounts:home")


def has_data(request: HttpRequest) -> bool:
    return bool(sessions.signed_in_account(request) or current_learner(request))


def refuse_confirmation(request: HttpRequest, nothing_done: str) -> HttpResponse | None:
    """Answer an "are you sure?" form that was not opened for its sender. Otherwise return None."""
    owner = form_owner(request)
    if request.method != "POST" or (
        owner is Owner.SENDER and ("owner" in request.POST or has_data(request))
    ):
        return None
    if owner in (Owner.SENDER, Owner.OTHER_ACCOUNT) and not sessions.signed_in_account(request):
        why, response = "you are signed out. Sign in again first", redirect_to_login(request.path)
    else:
        why = "this browser has signed in or out since that page was opened. Check whose data it is"
        response = redirect("accounts:home")
    messages.warning(request, f"{nothing_done}, because {why}.")
    return response
