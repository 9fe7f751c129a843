from functools import cache, lru_cache

from django import template
from django.http import HttpRequest
from django.template import Context
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from courseapp.web.learners.identity import has_session
from courseapp.web.ui.icons import icon
from courseapp.web.ui.personal import personal

register = template.Library()


@register.simple_tag(takes_context=True)
def account_link(context: Context) -> SafeString:
    # An error page must not read the database, which may be what failed.
    return _anonymous_link() if "failure" in context else personal(context, _link)


def _link(request: HttpRequest) -> SafeString:
    if has_session(request) and request.user.is_authenticated:
        return _named_link(request.user.get_username())
    return _anonymous_link()


@lru_cache(maxsize=1024)
def _named_link(name: str) -> SafeString:
    return format_html(
        '<a class="button quiet square account-link" href="{}" title="{}" aria-label="{}">'
        '<span aria-hidden="true">{}</span></a>',
        reverse("accounts:home"),
        f"Signed in as {name}",
        f"Account of {name}",
        next(filter(str.isalnum, name), "?").upper(),
    )


@cache
def _anonymous_link() -> SafeString:
    return format_html(
        '<a class="button quiet square" href="{0}" title="{1}" aria-label="{1}">{2}</a>',
        reverse("accounts:home"),
        "Account and data",
        icon("person"),
    )
