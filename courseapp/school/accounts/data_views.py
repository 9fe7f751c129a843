"""Export, import, reset and delete. None of them needs an account."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe

from courseapp.learn.quizzes.kinds.base import MAX_ANSWER_LENGTH
from courseapp.school.accounts import ownership, progress_file, sessions, transfer
from courseapp.school.accounts.forms import ConfirmForm
from courseapp.school.accounts.models import Account
from courseapp.school.accounts.pages import (
    account_page,
    done,
    form_page,
    has_data,
    refuse_confirmation,
)
from courseapp.school.accounts.progress_zip import pack, unpack
from courseapp.school.accounts.signing_in import clear_failures
from courseapp.web.http import attachment, posted
from courseapp.web.learners.identity import current_learner, ensure_learner
from courseapp.web.learners.owners import Owner, form_owner, owner_only


@require_safe
def export(request: HttpRequest) -> HttpResponse:
    if not has_data(request) and "text/html" in request.headers.get("Accept", ""):
        # To someone who followed a link, an empty file would pass for a copy of everything.
        return render(request, "accounts/nobody.html", {"action": "export"})
    text = transfer.export_progress(current_learner(request))
    name = f"function-calling-progress-{timezone.localdate()}"
    if len(text) > progress_file.MAX_BYTES:
        return attachment(f"{name}.zip", pack(text), "application/zip")
    return attachment(f"{name}.json", text, "application/json")


@owner_only
def import_(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        # A refused file leaves this address in the browser.
        return redirect("accounts:home")
    if not (upload := request.FILES.get("file")):
        return account_page(request, status=400, import_error="Choose a file first.")
    added = shortened = 0
    try:
        for file in map(progress_file.read, unpack(upload.read(progress_file.MAX_BYTES + 1))):
            shortened += sum(attempt.shorten() for attempt in file.every_attempt)
            added += transfer.import_progress(file, ensure_learner(request))
    except progress_file.ProgressFileError as error:
        outcome = "The parts before that one were added." if added else "Nothing was changed."
        return account_page(request, status=400, import_error=f"{error} {outcome}")
    if not added:
        return done(request, "You already have everything in that file.")
    if shortened:
        cut = (
            f"Answers over {MAX_ANSWER_LENGTH:,} characters were cut to that, and keep their marks"
        )
        messages.warning(request, f"{cut}: {shortened:,} in all.")
    return done(request, "That progress has been added to yours, marked as imported.")


@never_cache
def reset(request: HttpRequest) -> HttpResponse:
    if refused := refuse_confirmation(request, "Nothing was reset"):
        return refused
    learner = current_learner(request)
    if request.method != "POST":
        in_class = bool(learner and learner.memberships.exists())
        return _confirmation(request, "reset", Form(), in_class=in_class)
    if learner:
        ownership.reset(learner)
    return done(request, "Your progress has been reset.")


@never_cache
@sensitive_post_parameters()
def delete(request: HttpRequest) -> HttpResponse:
    if "password" in request.POST and form_owner(request) in (Owner.MERGED, Owner.GONE):
        # The second half of a double click: only deletion takes away an account's learner.
        return done(request, "That account has been deleted.")
    if refused := refuse_confirmation(request, "Nothing was deleted"):
        return refused
    account = sessions.signed_in_account(request)
    form = ConfirmForm(account, posted(request)) if account else Form(posted(request))
    if not form.is_valid():
        return _confirmation(request, "delete", form, account=account)
    with transaction.atomic():
        if account:
            clear_failures(account)
            # Its learner goes with it. Not `account.delete()`, as signing out needs the id.
            Account.objects.filter(pk=account.pk).delete()
        elif learner := current_learner(request):
            learner.delete()
    messages.success(request, "Everything of yours has been deleted.")
    return sessions.sign_out(request, redirect("accounts:home"))


def _confirmation(request: HttpRequest, action: str, form: Form, **context: Any) -> HttpResponse:
    if not has_data(request):
        return render(request, "accounts/nobody.html", {"action": action})
    return form_page(request, action, form, confirming=True, **context)
