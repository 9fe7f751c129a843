"""What a reader picks once for the whole site: the address sets it, and a cookie remembers it."""

from collections.abc import Container
from datetime import timedelta

from django.http import HttpRequest, HttpResponseBase

from courseapp.web.http import Handler

FRAMEWORK_LABELS = {
    "langchain": "LangChain/LangGraph",
    "pydantic-ai": "Pydantic AI",
    "openai-agents": "OpenAI Agents",
    "strands": "Strands",
    "vercel": "Vercel AI SDK",
}
_CHOSEN = "courseapp.chosen"


def current_choice(request: HttpRequest, name: str, ids: Container[str], key: str = "") -> str:
    """Return the id in the address (under `key`, or else `name`), or the remembered one, or ""."""
    if (asked := request.GET.get(key or name, "")) in ids:
        request.META.setdefault(_CHOSEN, {})[name] = asked
        return asked
    return request.COOKIES[name] if request.COOKIES.get(name, "") in ids else ""


def remember_choices(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        for name, id in request.META.get(_CHOSEN, {}).items():
            response.set_cookie(
                name, id, max_age=timedelta(days=400), secure=request.is_secure(), samesite="Lax"
            )
        return response

    return middleware
