"""Responses that the class views share."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from courseapp.school.classes.access import is_creator
from courseapp.school.classes.models import Classroom

page_or_form = require_http_methods(["GET", "HEAD", "POST"])


def page(request: HttpRequest, name: str, context: dict[str, Any]) -> HttpResponse:
    refused = any(isinstance(value, BaseForm) and value.errors for value in context.values())
    context = {"notices": messages.get_messages(request), **context}
    return render(request, f"classes/{name}.html", context, status=400 if refused else 200)


def class_page(
    request: HttpRequest, name: str, classroom: Classroom, **context: Any
) -> HttpResponse:
    link = request.build_absolute_uri(reverse("classes:join", args=[classroom.join_token]))
    link_is_local = split_domain_port(request.get_host())[0] in settings.LOOPBACK_HOSTS
    shared = {"classroom": classroom, "tab": name, "link": link, "link_is_local": link_is_local}
    if is_creator(request, classroom):
        shared["is_creator"] = True
    else:
        shared["hidden_members"] = classroom.memberships.filter(shares_marks=False).count()
    with timezone.override(classroom.time_zone):
        return page(request, name, shared | context)
