import re
from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt

from courseapp.engine.mock.serving import provider
from courseapp.engine.mock.serving.behaviours import MODELS
from courseapp.engine.providers import DIALECTS
from courseapp.engine.providers.openai_shared.dialect import CREATED
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Reply, Request
from courseapp.practice.mock_api import http, stored

_COUNT, _ATTEMPT = re.compile("[0-9]{1,3}"), re.compile("attempt=([1-9][0-9]{0,2})")
_SAFE_METHODS = ("GET", "HEAD")
_EXAMPLE = """\
curl <base>/v1/chat/completions --json '{
  "model": "mock",
  "messages": [{"role": "user", "content": "When is high tide in Falmouth?"}],
  "tools": [{"type": "function", "function": {
    "name": "get_tide",
    "parameters": {"type": "object", "required": ["harbour"],
                   "properties": {"harbour": {"type": "string"}}}}}]
}'"""


@csrf_exempt
def home(request: HttpRequest) -> HttpResponse:
    if request.method not in _SAFE_METHODS:
        return endpoint(request, "")
    base_url = request.build_absolute_uri(request.path).removesuffix("/")
    settings = filter(None, (dialect.base_url_setting for dialect in DIALECTS.values()))
    variables = {each.variable: base_url + each.suffix for each in settings}
    context = {
        "base_url": base_url,
        "example": _EXAMPLE.replace("<base>", base_url),
        "environment": "\n".join(f"export {name}={url}" for name, url in variables.items()),
        "paths": {dialect.label: dialect.url_path("MODEL") for dialect in DIALECTS.values()},
        "models": MODELS,
        "rule_header": http.RULE_HEADER,
    }
    return render(request, "mock_api/home.html", context)


@csrf_exempt
def models(request: HttpRequest) -> HttpResponse:
    if request.method not in _SAFE_METHODS:
        return http.wrong_method("/v1/models", allowed="GET")
    about = {"object": "model", "created": CREATED, "owned_by": "mock"}
    listed = [{"id": name, **about, "description": text} for name, text in MODELS.items()]
    return http.json_response({"object": "list", "data": listed})


@csrf_exempt
def endpoint(request: HttpRequest, path: str) -> HttpResponse:
    return http.serve(request, f"/{path}", partial(_answer, _retries(request)))


def _answer(attempt: int, request: Request, dialect: Dialect) -> Reply | provider.Refused:
    outcome = provider.answer(request, dialect, attempt=attempt)
    return stored.remember(request, outcome, dialect) if isinstance(outcome, Reply) else outcome


def _retries(request: HttpRequest) -> int:
    """How often the client has sent this before, which a stateless model cannot know."""
    # OpenAI's and Anthropic's SDKs count retries; Amazon's counts attempts.
    if count := _COUNT.match(request.META.get("HTTP_X_STAINLESS_RETRY_COUNT", "")):
        return int(count[0])
    attempt = _ATTEMPT.search(request.META.get("HTTP_AMZ_SDK_REQUEST", ""))
    return int(attempt[1]) - 1 if attempt else 0
