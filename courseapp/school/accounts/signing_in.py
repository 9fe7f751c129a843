"""The hooks that django-axes calls."""

from typing import Any

from axes.models import AccessAttempt
from django.http import HttpRequest

from courseapp.school.accounts.models import Account, folded


def throttled_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Return the name that a failure counts against, however it was capitalised."""
    return folded((credentials or {}).get("username") or "")


def clear_failures(account: Account) -> None:
    AccessAttempt.objects.filter(username__in=[account.name_key, account.email_key]).delete()
