import unicodedata
from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models


def folded(text: str) -> str:
    """Return a key that ignores letter case, spacing and Unicode form.

    SQLite's own case-insensitive comparison knows only ASCII.
    """
    normal = unicodedata.normalize("NFKC", " ".join(text.split()))
    return unicodedata.normalize("NFKC", normal.casefold())


class AccountManager(UserManager["Account"]):
    def get_by_natural_key(self, username: str | None) -> "Account":
        """Find an account by name or e-mail address. A name holds no @, so the two never clash."""
        key = folded(username or "")
        return self.get(email_key=key) if "@" in key else self.get(name_key=key)


class Account(AbstractUser):
    """A name and a password that open one `Learner` from any browser."""

    first_name = last_name = None  # type: ignore[assignment]
    username = models.CharField("name", max_length=60, unique=True)
    name_key = models.TextField(unique=True, editable=False)
    # Null where there is no address, which any number of accounts may share.
    email_key = models.TextField(unique=True, null=True, editable=False)  # noqa: DJ001

    objects: ClassVar[AccountManager] = AccountManager()

    REQUIRED_FIELDS = []

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.name_key = folded(self.username)
        self.email_key = folded(self.email) or None
        super().save(*args, **kwargs)

    @property
    def initial(self) -> str:
        return next(filter(str.isalnum, self.username), "?").upper()

    def get_full_name(self) -> str:
        return self.username

    def get_short_name(self) -> str:
        return self.username
