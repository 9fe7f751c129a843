"""A run in forms that work away from the playground."""

import json
import shlex
from dataclasses import replace

from django.template import Context, Template

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.history import RunExchange, Transcript, results_in
from courseapp.engine.wire.transcript import JSONObject
from courseapp.practice.playground.viewed_run import ViewedRun


def transcript_json(viewed: ViewedRun) -> str:
    """Encode the whole conversation as a request body."""
    body = viewed.dialect.encode_request(viewed.state.transcript.request())
    return json.dumps(body, indent=2) + "\n"


def curl_command(exchange: RunExchange, mock_url: str) -> str:
    headers = {"content-type": "application/json", **exchange.dialect.request_headers}
    lines = [
        f"curl {shlex.quote(mock_url + exchange.url_path)}",
        *("-H " + shlex.quote(f"{name}: {value}") for name, value in headers.items()),
        # ASCII, so that no terminal or locale can change it on the way.
        f"--data-raw {shlex.quote(json.dumps(exchange.request_json, indent=2))}",
    ]
    return " \\\n  ".join(lines) + "\n"


def python_script(viewed: ViewedRun, mock_url: str) -> str | None:
    """Write a tool loop on the dialect's SDK, or return None if it has no example."""
    example = viewed.dialect.folder / "example.py.txt"
    if not example.exists():
        return None
    config = replace(viewed.config, stream=False)
    options = viewed.dialect.encode_request(Transcript(config).request())
    history = options.pop(viewed.dialect.history_key, [])
    values = {
        "base_url": mock_url,
        "model": config.model,
        "options": options,
        "history": history,
        "prompts": viewed.prompts,
        "results": _recorded_results(viewed.events),
        "step_budget": config.step_budget,
    }
    # Every value goes in as a Python literal, so no text can become code.
    context = {name: _literal(value) for name, value in values.items()}
    return Template(example.read_text("utf-8")).render(Context(context))


def _literal(value: object, indent: str = "") -> str:
    """Format a value as `repr` does, but with a line for each item of a long list or dict."""
    if len(flat := repr(value)) + len(indent) < 72 or not isinstance(value, list | dict):
        return flat
    inner = indent + "    "
    if isinstance(value, dict):
        items = [f"{key!r}: {_literal(item, inner)}" for key, item in value.items()]
    else:
        items = [_literal(item, inner) for item in value]
    return f"{flat[0]}\n" + "".join(f"{inner}{item},\n" for item in items) + indent + flat[-1]


def _recorded_results(events: list[ev.Event]) -> list[tuple[str, JSONObject, str]]:
    calls, recorded = {}, []
    for event in events:
        if isinstance(event, ev.Replied):
            calls = {call.id: call for call in event.reply.message.calls}
        for message in results_in(event):
            for result in message.results:
                if (call := calls.get(result.call_id)) and call.args is not None:
                    recorded.append((call.name, call.args, result.text))
    return recorded
