"""A request as the text that an open model reads, in Qwen3's format, and its output parsed back."""

import json
import re
from functools import partial
from itertools import groupby

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Message, Request
from courseapp.web.figures.spec import FigureSpec
from courseapp.web.ui.code import listing
from courseapp.web.ui.payload import render_payload
from courseapp.web.ui.player import Frame, render_player

# Stands for the template's own instructions to the model, which add nothing to the figure.
ELIDED = "…"
_SPECIAL = re.compile(r"&lt;(?:\|im_\w+\||/?tool_call|/?tool_response)&gt;")
_STAGES = (
    ("app", "Your request", "JSON"),
    ("tool", "The template", "JSON to text"),
    ("model", "The model", "writes text"),
    ("tool", "The parser", "text to JSON"),
    ("app", "Your results", "JSON"),
    ("tool", "The template", "JSON to text"),
)


def template(spec: FigureSpec, dialect: Dialect) -> SafeString:
    first, *later = spec.exchanges(dialect)
    if not (first.reply and len(first.reply.message.calls) > 1 and later):
        raise spec.needs("parallel calls in its first reply, and their results")
    asked, turn = first.request, first.reply.message
    results = [message for message in later[0].request.messages if message.results]

    def as_json(title: str, messages: list[Message]) -> partial[SafeString]:
        body = dialect.encode_request(Request(messages=messages))
        history = body[dialect.history_key]
        return partial(render_payload, history if history[1:] else history[0], title=title)

    sent = {key: first.request_json[key] for key in (dialect.history_key, "tools")}
    steps = {
        "You send messages and declarations.": partial(render_payload, sent, title="Request 1"),
        "The server writes them out as one text, with the declarations in the system turn. It "
        "ends by opening the model’s turn.": partial(_text, "The prompt", prompt(asked)),
        "The model continues the text. This is all that a call is, and it has no id.": partial(
            _text, "What the model writes", written(turn)
        ),
        "The parser finds the tags, and builds the calls. The server makes up their ids.": as_json(
            "What you receive", [turn]
        ),
        "You answer each call under its id.": as_json("New in request 2", results),
        "The results go into a user’s turn, and the ids are gone. Only their order says which is "
        "which.": partial(_text, "How the next prompt ends", _turns([turn, *results])),
    }
    roles = (role for role, _, _ in _STAGES)
    frames = [Frame(role, *step) for role, step in zip(roles, steps.items(), strict=True)]
    stage = spec.render("template", stages=_STAGES)
    label = "A request becoming text, and text becoming calls"
    return render_player(stage, frames, id=f"{spec.id}-player", label=label, variant="stacked")


def prompt(request: Request) -> str:
    """Build the whole text that the model is given to continue."""
    system = "".join(
        f"{message.text}\n\n" for message in request.messages if message.role == "system"
    )
    declared = DIALECTS["openai-chat"].encode_request(Request(tools=request.tools))["tools"]
    tools = "\n".join(json.dumps(tool, ensure_ascii=False) for tool in declared)
    opening = (
        f"<|im_start|>system\n{system}{ELIDED}\n<tools>\n{tools}\n</tools>\n{ELIDED}<|im_end|>\n"
    )
    return opening + _turns([message for message in request.messages if message.role != "system"])


def written(turn: Message) -> str:
    calls = (
        f'<tool_call>\n{{"name": "{call.name}", "arguments": {call.arguments}}}\n</tool_call>'
        for call in turn.calls
    )
    return "\n".join(filter(None, [turn.text, *calls])) + "<|im_end|>"


def _turns(messages: list[Message]) -> str:
    """Write the turns after the system's, and the opening of the model's next."""
    text = ""
    for role, run in groupby(messages, key=lambda message: message.role):
        if role == "tool":
            outputs = (result.text for message in run for result in message.results)
            tagged = "\n".join(f"<tool_response>\n{output}\n</tool_response>" for output in outputs)
            text += f"<|im_start|>user\n{tagged}<|im_end|>\n"
        else:
            text += "".join(f"<|im_start|>{role}\n{written(message)}\n" for message in run)
    return text + "<|im_start|>assistant\n"


def _text(title: str, text: str) -> SafeString:
    marked = SafeString(_SPECIAL.sub(r"<mark>\g<0></mark>", escape(text)))
    return listing(format_html('<pre class="code prompt" tabindex="0">{}</pre>', marked), title)
