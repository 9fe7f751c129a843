import functools
import json
import re
import shutil
import ssl
import subprocess
import sys
import time

import botocore.session
import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.scenarios import load_scenarios, play
from courseapp.engine.wire import rules
from courseapp.practice.playground import exports
from courseapp.practice.playground.viewed_run import ViewedRun
from tests.engine.runtime.driving import answer, ask
from tests.practice.playground.browsing import start

HOSTILE = (
    "Are A7 and C9 in stock? ''' \"\"\" \\ $(echo no) `echo no` ! {{ 7 }} {% if %} <b> é 🙂\nEOF\n"
)
each_dialect = pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)


def hostile_run(dialect):
    loop = ask(HOSTILE, dialect, system=HOSTILE, model="mock-reasoning", max_tokens=900)
    loop.say("Track the shipment for order 1042.")
    loop.run()
    return ViewedRun(kind="scenario", url="/", title="", stored=loop.events, dialect=dialect)


@pytest.fixture
def run_script(server, monkeypatch, capsys):
    """Runs an export in this process, without its waits or a new client's slow set-up."""
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    context = ssl.create_default_context()
    monkeypatch.setattr(ssl, "create_default_context", lambda *args, **kwargs: context)
    monkeypatch.setattr(botocore.session, "get_session", functools.cache(botocore.session.Session))

    def run(viewed):
        names = {}
        exec(exports.python_script(viewed, f"{server.url}/mock"), names)
        names["client"].close()
        return capsys.readouterr().out

    return run


@each_dialect
def test_the_python_script_reaches_the_same_answer_on_the_official_sdk(run_script, dialect):
    viewed = hostile_run(dialect)
    printed = run_script(viewed)
    assert f"user: {HOSTILE}" in printed
    assert "C9 has 27 units" in printed
    assert printed.endswith(f"model: {answer(viewed.events)}\n")


def ending_of(viewed):
    """What the script should say last. It repeats no break, and has no learner to ask."""
    if viewed.state.phase == "budget":
        return "The step budget is spent."
    if viewed.state.phase == "truncated" or ev.Stopped(reason="declined") in viewed.events:
        return r"model: \((cut off|declined|unusable)"
    if viewed.state.phase == "write" or any(event.kind == "tampered" for event in viewed.events):
        return "model: [^(]"
    if viewed.state.phase == "refused":
        return r"model: \(refused with 400"
    return re.escape(f"model: {answer(viewed.events)}\n")


@each_dialect
def test_every_scenarios_script_ends_as_its_run_did(run_script, dialect):
    for name in load_scenarios():
        stored = play(name, dialect)
        viewed = ViewedRun(kind="scenario", url="/", title="", stored=stored, dialect=dialect)
        last_turn = run_script(viewed).rpartition("user: ")[2]
        assert re.search(ending_of(viewed), last_turn), (name, last_turn)


def test_the_script_runs_by_itself(server, tmp_path):
    script = tmp_path / "run.py"
    viewed = hostile_run(DIALECTS["bedrock"])
    script.write_text(exports.python_script(viewed, f"{server.url}/mock"), encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-X", "utf8", script], capture_output=True, encoding="utf-8"
    )
    assert (done.stderr, "C9 has 27 units" in done.stdout) == ("", True)


@pytest.mark.skipif(not (shutil.which("curl") and shutil.which("sh")), reason="needs curl and sh")
@each_dialect
def test_the_curl_command_gets_the_same_reply(server, dialect):
    exchange = hostile_run(dialect).exchanges[1]
    command = exports.curl_command(exchange, f"{server.url}/mock")
    done = subprocess.run(["sh", "-c", command], capture_output=True, check=True)
    assert dialect.decode_reply(json.loads(done.stdout)).message.text == exchange.reply.message.text


@each_dialect
def test_the_transcript_is_a_sound_request_in_the_chosen_dialect(learner, dialect):
    url = start(learner, HOSTILE).get_absolute_url()
    request = dialect.decode_request(
        learner.get(f"{url}export/transcript.json?dialect={dialect.id}").json()
    )
    assert request.messages[0].text == HOSTILE.strip()
    assert "27 units" in request.messages[-1].text
    assert rules.check(request, dialect) == []
