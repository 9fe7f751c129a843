import json
import shutil
import subprocess
import sys

import pytest

from courseapp.engine.providers import DIALECTS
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


@each_dialect
def test_the_python_script_reaches_the_same_answer_on_the_official_sdk(server, tmp_path, dialect):
    viewed = hostile_run(dialect)
    script = tmp_path / "run.py"
    script.write_text(exports.python_script(viewed, f"{server.url}/mock"), encoding="utf-8")
    done = subprocess.run(
        [sys.executable, "-X", "utf8", script], capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    assert f"user: {HOSTILE}" in done.stdout
    assert "C9 has 27 units" in done.stdout
    assert done.stdout.endswith(f"model: {answer(viewed.events)}\n")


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
