from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt

from courseapp.engine.mock.api.http import RULE_HEADER, Response, receive, respond
from courseapp.engine.mock.serving import provider
from courseapp.engine.mock.serving.behaviours import MODELS
from courseapp.engine.providers import DIALECTS
from courseapp.practice.mock_api import http
from courseapp.practice.mock_api.stored import STORE

_EXAMPLE = """\
curl <base>/v1/chat/completions --json '{
  "model": "mock",
  "messages": [{"role": "user", "content": "When is high tide in Falmouth?"}],
  "tools": [{"type": "function", "function": {
    "name": "get_tide",
    "parameters": {"type": "object", "required": ["harbour"],
                   "properties": {"harbour": {"type": "string"}}}}}]
}'"""
_FIXTURE = """\
def test_refund(mock_llm):
    mock_llm.will_call("refund_order", order_id="1042")
    mock_llm.will_say("Refunded.")
    run_my_agent(base_url=mock_llm.url + "/v1")
    assert len(mock_llm.requests) == 2"""


@csrf_exempt
def home(request: HttpRequest) -> HttpResponseBase:
    if request.method not in ("GET", "HEAD"):
        return endpoint(request, "")
    base_url = request.build_absolute_uri(request.path).removesuffix("/")
    settings = filter(None, (dialect.base_url_setting for dialect in DIALECTS.values()))
    variables = {setting.variable: base_url + setting.suffix for setting in settings}
    context = {
        "base_url": base_url,
        "example": _EXAMPLE.replace("<base>", base_url),
        "environment": "\n".join(f"export {name}={url}" for name, url in variables.items()),
        "paths": {dialect.label: dialect.url_path("MODEL") for dialect in DIALECTS.values()},
        "models": MODELS,
        "fixture": _FIXTURE,
        "rule_header": RULE_HEADER,
    }
    return render(request, "mock_api/home.html", context)


@csrf_exempt
def endpoint(request: HttpRequest, path: str) -> HttpResponseBase:
    received = receive(http.incoming(request, f"/{path}"), STORE)
    if isinstance(received, Response):
        return http.send(received)
    outcome = provider.answer(received.request, received.dialect, attempt=received.retries)
    return http.send(respond(received, outcome, STORE))
