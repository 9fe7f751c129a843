"""Signing up, in and out, and an account's own details."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import IntegrityError, transaction
from django.forms import BaseForm, Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from courseapp.school.accounts import sessions
from courseapp.school.accounts.forms import EmailForm, SignInForm, SignUpForm
from courseapp.school.accounts.models import Account
from courseapp.school.accounts.pages import account_page, done, form_page, refuse_confirmation
from courseapp.school.browser_work import AsksWhoseWork, describe_work
from courseapp.web.http import posted
from courseapp.web.learners.handover import hand_over
from courseapp.web.learners.identity import anonymous_learner, has_learner_aside

_JUST_TAKEN = "That name or address has just been taken. If that was you, sign in."


@never_cache
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return account_page(request)


@never_cache
@sensitive_post_parameters()
def sign_up(request: HttpRequest) -> HttpResponse:
    if sessions.signed_in_account(request):
        return redirect(_destination(request))
    form = SignUpForm(posted(request), anonymous=anonymous_learner(request))
    if form.is_valid():
        account = form.account()
        account.set_password(form.cleaned_data["password"])
        if _saved(account, form):
            return _enter(request, account, form, "Your account is ready.")
    return form_page(request, "sign_up", form)


@never_cache
@sensitive_post_parameters()
def sign_in(request: HttpRequest) -> HttpResponse:
    form = SignInForm(request, posted(request), anonymous=anonymous_learner(request))
    if not form.is_valid():
        return form_page(request, "sign_in", form)
    replaces_another = sessions.signed_in_account(request) not in (None, form.get_user())
    response = _enter(request, form.get_user(), form, "You are signed in.")
    return hand_over(request, response) if replaces_another else response


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    response = redirect("accounts:home")
    # An anonymous learner's cookie is their only key, so a stray POST must not replace it.
    if not sessions.signed_in_account(request):
        return response
    messages.success(request, "You are signed out. On a shared computer, close any other tabs too.")
    return sessions.sign_out(request, response)


@never_cache
def leave(request: HttpRequest) -> HttpResponse:
    """Make this browser forget a learner who has no account, as signing out would."""
    if sessions.signed_in_account(request):
        return redirect("accounts:home")
    if request.method != "POST":
        work, aside = describe_work(anonymous_learner(request)), has_learner_aside(request)
        return form_page(request, "leave", Form(), work=work, aside=aside, confirming=True)
    if anonymous_learner(request) and (
        refused := refuse_confirmation(request, "Nothing was changed")
    ):
        return refused
    messages.success(request, "This browser has been cleared for the next person.")
    return sessions.sign_out(request, redirect(_destination(request)))


@login_required
@sensitive_post_parameters()
def change_email(request: HttpRequest) -> HttpResponse:
    account = Account.objects.get(pk=request.user.pk or 0)
    form = EmailForm(account, posted(request), initial={"email": account.email})
    if form.is_valid():
        account.email = form.cleaned_data["email"]
        if _saved(account, form):
            return done(request, "Your e-mail address has been updated.")
    return form_page(request, "email", form)


def _saved(account: Account, form: BaseForm) -> bool:
    try:
        with transaction.atomic():
            account.save()
    except IntegrityError:
        form.add_error(None, _JUST_TAKEN)
        return False
    return True


def _enter(
    request: HttpRequest, account: Account, form: AsksWhoseWork, message: str
) -> HttpResponse:
    sessions.sign_in(request, account, with_work=form.claims_work)
    if "work" in form.fields and form.claims_work:
        message += " The work in this browser has been added."
    destination = _destination(request)
    if destination == reverse("accounts:home"):
        return done(request, message)
    return redirect(destination)


def _destination(request: HttpRequest) -> str:
    wanted = request.GET.get("next", "")
    local = wanted.startswith("/") and wanted.isprintable() and len(wanted) < 500
    if local and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None):
        return wanted
    return reverse("accounts:home")
