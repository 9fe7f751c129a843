"""The YAML that VCR cassettes are written in."""

import json
import re
import zlib
from contextlib import suppress
from typing import Any

import yaml

from courseapp.engine.inspection.reading.errors import UnreadableInput
from courseapp.engine.inspection.reading.literals import TOO_DEEP
from courseapp.engine.wire.jsontext import MAX_DEPTH

_OPENING = re.compile(r"(?:---\n|```\w*+\n|#.*+\n|\s)*+(?:version: .*+\n)?(?:http_)?interactions:")
_Loader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_MAX_COMPRESSION_RATIO = 50
_FENCE = re.compile(r"^```\w*+$", re.M)


def claims(text: str) -> bool:
    return bool(_OPENING.match(text))


def as_json(text: str) -> str:
    text = _FENCE.sub("", text)
    try:
        _require_bounded(text)
        return json.dumps(yaml.load(text, _Loader), skipkeys=True, default=_as_text)
    except (yaml.YAMLError, ValueError) as error:
        problem = " ".join(str(error).split())
        raise UnreadableInput(f"This VCR cassette is cut off or damaged: {problem}.") from None


def _require_bounded(text: str) -> None:
    """Refuse what would overflow the loader's stack, or expand without limit."""
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise ValueError(TOO_DEEP)
        if isinstance(event, yaml.AliasEvent):
            raise ValueError(f"the alias `*{event.anchor}` has to be written out")


def _as_text(value: object) -> str:
    """Return a date or a binary body as text. A response is often kept as it came, in gzip."""
    if not isinstance(value, bytes):
        return str(value)
    with suppress(zlib.error):
        unzipper = zlib.decompressobj(zlib.MAX_WBITS | 16)
        value = unzipper.decompress(value, _MAX_COMPRESSION_RATIO * len(value))
    return value.decode(errors="replace")
