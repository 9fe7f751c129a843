"""Signing a browser in to an account, and out of it."""

import secrets

from django.contrib import auth
from django.db import transaction
from django.http import HttpRequest, HttpResponse

from courseapp.school.accounts import ownership
from courseapp.school.accounts.models import Account
from courseapp.web.learners.handover import hand_over
from courseapp.web.learners.identity import anonymous_learner, replace_cookie
from courseapp.web.learners.models import Learner

_BACKEND = "django.contrib.auth.backends.ModelBackend"


def signed_in_account(request: HttpRequest) -> Account | None:
    return request.user if isinstance(request.user, Account) else None


def sign_in(request: HttpRequest, account: Account, *, with_work: bool) -> None:
    """Sign in, taking what this browser did without an account, or leaving it to its cookie."""
    anonymous = anonymous_learner(request)
    with transaction.atomic():
        _adopt(anonymous if with_work else None, account)
        auth.login(request, account, _BACKEND)
    if with_work or not anonymous:
        replace_cookie(request)


def sign_out(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """End the session or drop the anonymous cookie, and clear what the browser has kept."""
    # Work that the account left alone at signing in is somebody else's, and this is their key.
    if not (signed_in_account(request) and anonymous_learner(request)):
        replace_cookie(request)
    auth.logout(request)
    return hand_over(request, response)


def _adopt(anonymous: Learner | None, account: Account) -> None:
    # Locked, so that two devices signing in at once cannot each give the account a learner.
    Account.objects.select_for_update().get(pk=account.pk)
    own = Learner.objects.filter(account=account).first()
    unclaimed = Learner.objects.select_for_update().filter(account=None)
    if anonymous and unclaimed.filter(pk=anonymous.pk).first():
        if own:
            ownership.merge(anonymous, into=own)
        else:
            unclaimed.filter(pk=anonymous.pk).update(account=account)
    elif not own:
        Learner.objects.create(account=account, key=secrets.token_hex(32))
