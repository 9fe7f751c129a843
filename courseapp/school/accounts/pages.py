"""What the account views answer with."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from courseapp.school.accounts import sessions
from courseapp.web.learners.identity import current_learner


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
