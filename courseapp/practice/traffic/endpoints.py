"""What every personal base URL has, in the labs too: a token, stored exchanges, a live page."""

import secrets
from dataclasses import fields
from typing import Self, TypeVar

from django.db import models, transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

from courseapp.engine.mock.api.captures import Capture
from courseapp.engine.wire.findings import Refusal
from courseapp.web.learners.models import Learner

UNKNOWN_URL = Refusal(
    status=404,
    message="This base URL is unknown, or has been replaced. Copy it again from its page.",
    code="unknown_url",
)
Kind = TypeVar("Kind", bound="Endpoint")


def new_token() -> str:
    return secrets.token_urlsafe(18)


class EndpointQuerySet(models.QuerySet[Kind]):
    """A learner has more than one after two browsers' work is merged, and all of them work."""

    def of(self, learner: Learner | None, **which: str) -> Self:
        """Filter to a learner's own endpoints, with the most recently used first."""
        if learner is None:
            return self.none()
        return self.filter(learner=learner, **which).order_by("-updated_at", "-pk")

    @transaction.atomic
    def open(self, learner: Learner, **which: str) -> Kind:
        """Return the learner's endpoint, creating it if there is none."""
        # Locked, so that a double click makes one.
        learner.lock()
        return self.of(learner, **which).first() or self.create(learner=learner, **which)

    @transaction.atomic
    def replace_tokens(self, shown: str) -> None:
        """Retire all these URLs, unless a second click finds that `shown` has already gone."""
        endpoints = list(self.select_for_update())
        if any(endpoint.token == shown for endpoint in endpoints):
            for endpoint in endpoints:
                self.filter(pk=endpoint.pk).update(token=new_token())
            endpoints[0].touch()


class Endpoint(models.Model):
    """A base URL of a learner's. A subclass adds `learner`, and names the URL's view."""

    view_name: str

    # Kept as it is, because the page shows it. It can send traffic, and read nothing.
    token = models.CharField(max_length=64, unique=True, default=new_token)
    updated_at = models.DateTimeField(default=timezone.now)

    objects = EndpointQuerySet.as_manager()

    class Meta:
        abstract = True

    @property
    def version(self) -> str:
        return self.updated_at.strftime("%Y%m%d%H%M%S%f")

    def base_url(self, request: HttpRequest) -> str:
        path = reverse(self.view_name, args=[self.token, ""])
        return request.build_absolute_uri(path).rstrip("/")

    def touch(self, **changes: str) -> bool:
        """Store the changes, and have any open page drawn again. False if the row has gone."""
        row = type(self).objects.filter(pk=self.pk)
        return bool(row.update(updated_at=timezone.now(), **changes))


class StoredExchange(models.Model):
    """A `Capture` and its time. A subclass adds `endpoint`."""

    dialect = models.CharField(max_length=32)
    server = models.CharField(max_length=32, blank=True)
    path = models.CharField(max_length=200, blank=True)
    model = models.CharField(max_length=100)
    streamed = models.BooleanField()
    request = models.TextField()
    history = models.TextField(blank=True)
    status = models.PositiveSmallIntegerField()
    response = models.TextField()
    received_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.dialect} {self.status}"

    @property
    def capture(self) -> Capture:
        return Capture(**{field.name: getattr(self, field.name) for field in fields(Capture)})


def nothing_to_draw(request: HttpRequest, endpoint: Endpoint | None) -> HttpResponse | None:
    """Answer a live page's poll, unless the endpoint has changed since its `seen`."""
    if endpoint is None:
        # The learner signed out, or deleted their data, in another tab.
        return HttpResponseClientRefresh()
    return HttpResponse(status=204) if request.GET.get("seen") == endpoint.version else None
