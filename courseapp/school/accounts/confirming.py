"""A page that asks "are you sure?" acts only for the person whom it asked."""

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from courseapp.school.accounts.sessions import signed_in_account
from courseapp.web.learners.identity import current_learner, owner_mark


def owner_name(request: HttpRequest) -> str:
    """Whom a page is for: an account's name, or a mark with an @, which no name can hold."""
    account = signed_in_account(request)
    return account.username if account else f"@{owner_mark(request)}"


def has_data(request: HttpRequest) -> bool:
    return bool(signed_in_account(request) or current_learner(request))


def refusal(request: HttpRequest, nothing_done: str) -> HttpResponse | None:
    """The reply to a confirmation whose sender has signed in or out since, if they have."""
    asked = request.POST.get("owner")
    if request.method != "POST" or (asked == owner_name(request) if asked else has_data(request)):
        return None
    if signed_in_account(request) or (asked and asked.startswith("@")):
        why = "this browser has signed in or out since that page was opened"
        messages.warning(request, f"{nothing_done}, because {why}. Check whose data this is.")
        return redirect("accounts:home")
    messages.warning(request, f"{nothing_done}, because you are signed out. Sign in again first.")
    return redirect_to_login(request.path)
