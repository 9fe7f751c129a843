"""A request written beside a lesson, as NAME.DIALECT.json, with the mock provider's answer."""

from pathlib import Path

from courseapp.engine.content.files import ContentError, Problem, read_text
from courseapp.engine.content.names import look_up
from courseapp.engine.mock.serving import provider
from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime.history import RunExchange
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import DecodeError
from courseapp.engine.wire.transcript import Reply


def send_written(folder: Path, name: str, dialect: Dialect, model: str | None) -> RunExchange:
    """Send the request to the mock in `dialect`, whichever one it is written in."""
    files = {file.name.partition(".")[0]: file for file in sorted(folder.glob("*.*.json"))}
    file = look_up(name, files, "request")
    written = look_up(file.suffixes[0][1:], DIALECTS, "dialect")
    try:
        request = written.decode_request(jsontext.load(read_text(file)))
    except (jsontext.JSONTextError, DecodeError) as error:
        raise ContentError(Problem(file, 1, str(error))) from None
    request.model = model or request.model
    exchange = RunExchange(number=1, position=0, dialect=dialect, request=request)
    # Decoded afresh, because a provider's message names positions in its own dialect.
    sent = dialect.decode_request(exchange.request_json)
    sent.model = request.model
    outcome = provider.answer(sent, dialect)
    if isinstance(outcome, Reply):
        # Read back from the wire, where a compatible server adds fields of its own to the turn.
        exchange.reply = dialect.decode_reply(dialect.encode_reply(outcome, sent))
    elif isinstance(outcome, provider.Refused):
        exchange.refusal = outcome.refusal
    return exchange
