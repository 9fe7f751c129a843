"""Django's database sessions, with a quicker read: every page of a signed-in learner makes one."""

from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from courseapp.learners.quick_reads import QuickRead

_BY_KEY = QuickRead(Session.objects.filter(pk=""), ["session_data", "expire_date"])


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for data, expires in _BY_KEY(self.session_key or ""):
            if expires > timezone.now():
                return self.decode(data)
        # As Django's own store does, so that a save cannot bring an unknown key into use.
        self._session_key = None
        return {}
