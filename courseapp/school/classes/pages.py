"""What the class views answer with."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import render
from django.urls import reverse

from courseapp.school.classes.models import Classroom


def page(request: HttpRequest, name: str, context: dict[str, Any]) -> HttpResponse:
    refused = "form" in context and context["form"].errors
    context = {"notices": messages.get_messages(request), **context}
    return render(request, f"classes/{name}.html", context, status=400 if refused else 200)


def class_page(
    request: HttpRequest, name: str, classroom: Classroom, **context: Any
) -> HttpResponse:
    link = request.build_absolute_uri(reverse("classes:join", args=[classroom.join_token]))
    link_is_local = split_domain_port(request.get_host())[0] in settings.LOOPBACK_HOSTS
    shared = {"classroom": classroom, "tab": name, "link": link, "link_is_local": link_is_local}
    return page(request, name, shared | context)
