from urllib.parse import unquote, urlsplit

import pytest

from courseapp.engine.providers import DIALECTS, recognise
from tests.engine.wire.quirky import QUIRKY


def test_a_body_and_its_bare_history_name_their_dialect(dialect):
    body = QUIRKY[dialect.id]
    assert recognise(body) == recognise(body[dialect.history_key]) == [dialect]


def test_the_history_outweighs_tools_in_the_wrong_shape():
    body = {"messages": QUIRKY["anthropic"]["messages"], "tools": QUIRKY["openai-chat"]["tools"]}
    assert recognise(body) == [DIALECTS["anthropic"]]


def test_plain_talk_fits_several_dialects():
    fits = {dialect.id for dialect in recognise({"messages": [{"role": "user", "content": "Hi"}]})}
    assert fits >= {"openai-chat", "anthropic"}


@pytest.mark.parametrize("value", [None, 7, "text", {"name": "package"}])
def test_other_json_fits_none(value):
    assert recognise(value) == []


@pytest.mark.parametrize("stream", [False, True])
def test_a_url_leads_back_to_its_dialect_alone(dialect, stream):
    model = "us.vendor/model-v1:0"
    path = unquote(urlsplit(dialect.url_path(model, stream=stream)).path)

    assert [other for other in DIALECTS.values() if other.route(path)] == [dialect]
    if dialect.id in ("gemini", "bedrock"):
        assert (dialect.route(path).model, dialect.route(path).stream) == (model, stream)
