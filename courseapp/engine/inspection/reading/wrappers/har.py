"""A HAR file, as a browser or a proxy saves its traffic."""

import base64
import re
from contextlib import suppress

from courseapp.engine.inspection.reading.errors import UnreadableInput
from courseapp.engine.inspection.reading.formats.history import child, objects, word
from courseapp.engine.inspection.reading.shapes import HOLDS_HISTORY
from courseapp.engine.inspection.reading.wrappers.excerpt import Excerpt
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.transcript import JSONObject

_OPENING = re.compile(r'\s*+\{\s*+"log"\s*+:\s*+\{\s*+"(?:version|creator|entries|pages|browser)"')


def claims(text: str) -> bool:
    return bool(_OPENING.match(text)) and '"entries"' in text


def read(text: str) -> list[Excerpt]:
    """Return each exchange that carries a conversation, with its own URL and response."""
    try:
        entries = objects(child(jsontext.load(text), "log").get("entries"))
    except jsontext.JSONTextError as error:
        raise UnreadableInput(f"This HAR file is cut off or damaged: {error}.") from None
    excerpts = []
    for entry in entries:
        request = child(entry, "request")
        if HOLDS_HISTORY.search(body := word(child(request, "postData"), "text")):
            excerpts.append(Excerpt(f"{body}\n{_response(entry)}", around=word(request, "url")))
    if not excerpts:
        raise UnreadableInput(
            "No request in this HAR file has a conversation in its body. Save it with its content, "
            "from where the provider is called: usually your server, and not the browser."
        )
    return excerpts


def _response(entry: JSONObject) -> str:
    content = child(child(entry, "response"), "content")
    if content.get("encoding") != "base64":
        return word(content, "text")
    # Bedrock's binary stream is not text, and the request can be judged without it.
    with suppress(ValueError):
        return base64.b64decode(word(content, "text")).decode()
    return ""
