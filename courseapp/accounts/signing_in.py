"""The hooks that Django's auth and django-axes call."""

from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.db import DEFAULT_DB_ALIAS
from django.http import HttpRequest, HttpResponse

from courseapp.accounts.models import Account, folded
from courseapp.hosting.errors import Failure, reply
from courseapp.learners.models import Learner
from courseapp.learners.quick_reads import QuickRead, columns_of

_ACCOUNT, _LEARNER = columns_of(Account), columns_of(Learner)
# Nearly every page wants the learner too, and this saves it a query.
_WITH_LEARNER = QuickRead(
    Account.objects.filter(pk=0, is_active=True),
    [*_ACCOUNT, *(f"learner__{name}" for name in _LEARNER)],
)


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> Account | None:
        rows = _WITH_LEARNER(user_id)
        if not rows:
            return None
        own, learners = rows[0][: len(_ACCOUNT)], rows[0][len(_ACCOUNT) :]
        account = Account.from_db(DEFAULT_DB_ALIAS, _ACCOUNT, own)
        if any(learners):
            account.learner = Learner.from_db(DEFAULT_DB_ALIAS, _LEARNER, learners)
        return account


def throttled_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Failures count against one name, however it is capitalised."""
    return folded((credentials or {}).get("username") or "")


def clear_failures(account: Account) -> None:
    AccessAttempt.objects.filter(username__in=[account.name_key, account.email_key]).delete()


def locked_out(request: HttpRequest, response: HttpResponse, credentials: object) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    message = (
        "There were too many wrong passwords for that name from your network. "
        f"Try again in {seconds // 60} minutes."
    )
    return reply(request, Failure(429, "Signing in is paused", message, retry_after=seconds))
