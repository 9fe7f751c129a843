"""Scripts that fail a test, the faults that they give, and requests in neutral form."""

import os
import re
import subprocess
import sys

import httpx
import pytest

from courseapp.engine.mock.api.loopback import serving
from courseapp.engine.providers import DIALECTS
from tests.engine.wire.generated import SCHEMA, answered
from tests.live import ROOT
from tests.practice.mock_api.calling import TIDE, asking

CHAT = DIALECTS["openai-chat"]
every_dialect = pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)

USERS_TESTS = """
import json, urllib.error, urllib.request
import pytest
from courseapp.testing import mock_llm

def ask(mock_llm, times=1):
    body = json.dumps({"model": "mock", "input": "Where is order 1042?"}).encode()
    for _ in range(times):
        try:
            urllib.request.urlopen(mock_llm.url + "/v1/responses", body).close()
        except urllib.error.HTTPError as swallowed:
            swallowed.close()

def test_exact(mock_llm):
    mock_llm.will_say("Here.")
    ask(mock_llm)

def test_more(mock_llm):
    mock_llm.will_say("Here.")
    ask(mock_llm, 2)
    assert [request.status for request in mock_llm.requests] == [200, 400]

def test_fewer(mock_llm):
    mock_llm.will_say("Here.")
    mock_llm.will_call("refund_order", order_id="1042")
    mock_llm.will_improvise()
    ask(mock_llm)

def test_improvised(mock_llm):
    mock_llm.will_say("Here.")
    mock_llm.will_improvise()
    ask(mock_llm, 3)

def test_unscripted(mock_llm):
    ask(mock_llm, 2)

def test_raises(mock_llm):
    mock_llm.will_say("Never heard.")
    raise KeyError("its own fault")

def test_skips(mock_llm):
    mock_llm.will_say("Here.")
    pytest.skip()
"""


def run_pytest(folder, *options):
    env = os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-rA", *options]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True).stdout


def send(mock, dialect, request):
    path = dialect.url_path(request.model, stream=request.stream)
    return httpx.post(mock.url + path, json=dialect.encode_request(request))


def reply_to(mock, dialect, request):
    response = send(mock, dialect, request).raise_for_status()
    if request.stream:
        return dialect.accumulate(dialect.unframe([response.content]))
    return dialect.decode_reply(response.json())


def test_a_test_fails_if_the_agent_asks_for_more_or_fewer_replies(tmp_path):
    (tmp_path / "test_mine.py").write_text(USERS_TESTS)
    output = run_pytest(tmp_path, "-p", "courseapp.testing")
    assert set(re.findall(r"FAILED test_mine.py::test_(\w+)", output)) == {
        "more",
        "fewer",
        "raises",
    }
    assert "3 failed, 3 passed, 1 skipped in" in output
    for words in (
        "Requests beyond the script: 1",
        "user: 'Where is order 1042?'",
        'call refund_order({"order_id":"1042"})',
        "its own fault",
        "say 'Never heard.'",
    ):
        assert words in output


def test_the_script_is_checked_where_only_the_fixture_was_imported(tmp_path):
    (tmp_path / "test_mine.py").write_text(USERS_TESTS)
    assert "ERROR test_mine.py::test_more" in run_pytest(tmp_path, "-k", "more")


def test_a_script_can_start_again_once_the_model_has_improvised():
    with serving() as mock:
        mock.will_improvise()
        with pytest.raises(RuntimeError, match="ends a script"):
            mock.will_say("Out of reach.")
        assert reply_to(mock, CHAT, asking()).message.calls
        mock.will_say("Scripted.")
        assert reply_to(mock, CHAT, asking()).message.text == "Scripted."
        assert "will_improvise" in send(mock, CHAT, asking()).json()["error"]["message"]


@every_dialect
@pytest.mark.parametrize("stream", [False, True])
def test_no_scripted_fault_gives_a_call_that_looks_sound(mock_llm, dialect, stream):
    mock_llm.will_call_with_broken_json("get_tide", harbour="Fowey")
    mock_llm.will_call_cut_off("get_tide", harbour="Fowey")
    mock_llm.will_call_as_text("get_tide", harbour="Fowey")
    broken, cut, written = (reply_to(mock_llm, dialect, asking(stream=stream)) for _ in range(3))

    if dialect.string_arguments:
        assert broken.message.calls[0].arguments == '{"harbour":"Fowey",}'
        assert cut.message.calls[0].arguments == '{"harbour":"Fowe'
    assert not any(call.args for call in broken.message.calls + cut.message.calls)
    assert (cut.stop, written.stop, written.message.calls) == ("length", "end", [])
    assert '{"name": "get_tide", "arguments": {"harbour": "Fowey"}}' in written.message.text


@every_dialect
def test_tools_calls_and_results_read_the_same_in_every_dialect(mock_llm, dialect):
    mock_llm.will_say("Looking.", ("get_tide", {"harbour": "Fowey"}), ("get_moon", {}))
    mock_llm.will_say("At six.")
    message = reply_to(mock_llm, dialect, asking()).message
    tide, moon = message.calls
    results = [answered(moon.id, "Full"), answered(tide.id, '{"at": "06:10"}')]
    reply_to(mock_llm, dialect, asking(message, *results))

    last = mock_llm.requests[-1]
    assert (message.text, last.answered) == ("Looking.", True)
    assert last.tools == [("get_tide", TIDE.description, SCHEMA)]
    assert last.calls == [("get_tide", {"harbour": "Fowey"}), ("get_moon", {})]
    assert last.results == [("get_tide", {"at": "06:10"}), ("get_moon", "Full")]
