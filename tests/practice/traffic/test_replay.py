"""Saving a conversation as a test, and loading it as the script."""

import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from courseapp.engine.mock.api.loopback import serving
from courseapp.engine.mock.serving.scripts import Cue
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.transcript import Call
from courseapp.practice.traffic import journal, script
from courseapp.practice.traffic.models import JournalEntry, ScriptStep, TrafficEndpoint
from tests.engine.wire.generated import answered, said
from tests.live import ROOT
from tests.practice.mock_api.calling import asking
from tests.practice.traffic.test_snippets import ENVIRONMENT
from tests.reliability.visitor import Visitor

CHAT = DIALECTS["openai-chat"]
every_dialect = pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)
AWKWARD = 'It\'s """ \\ \n{{ 1 }} <b>é😀\u2028 ' * 9
UNFILLED = "raise NotImplementedError('Fill in run_agent.')"


def call(name, arguments):
    return Call(id=None, name=name, arguments=arguments)


def will(*cues):
    script.replace(TrafficEndpoint.objects.get(), cues)


def url(action):
    return f"/traffic/conversations/{JournalEntry.objects.last().conversation}/{action}/"


def loop(post, dialect, prompts, *, result='{"at": "06:10"}', keep=None, stream=False):
    """Run an agent that retries failures, and keeps only its latest `keep` turns if asked to."""
    turns, replies = [], []
    for prompt in prompts:
        turns.append([said("user", prompt)])
        for _ in range(5):
            messages = [message for turn in turns[-(keep or 99) :] for message in turn]
            body = dialect.encode_request(asking(messages=messages, stream=stream))
            response = post(dialect.url_path("mock", stream=stream), body)
            if response.status_code >= 429:
                continue
            if stream:
                reply = dialect.accumulate(dialect.unframe([response.content]))
            else:
                reply = dialect.decode_reply(response.json())
            calls = reply.message.calls
            replies.append((reply.message.text, [(c.name, c.args) for c in calls], reply.stop))
            turns[-1] += [reply.message, *(answered(made.id, result) for made in calls)]
            if not calls:
                break
    return replies


def run_saved(source, dialect, **options):
    """Run a downloaded test in this process, with `loop` for its agent."""
    names = {}
    exec(source, names)
    [test] = [value for name, value in names.items() if name.startswith("test_")]
    with serving() as mock, httpx.Client() as client:

        def run_agent(base_url, prompts):
            loop(
                lambda path, body: client.post(mock.url + path, json=body),
                dialect,
                prompts,
                **options,
            )

        names["run_agent"] = run_agent
        test(mock)
        assert not mock._script_report()


@every_dialect
@pytest.mark.parametrize("stream", [False, True])
def test_a_conversation_plays_again_as_a_test_and_as_the_script(learner, agent, dialect, stream):
    odd = call("get_tide", '{"class": [null, true, 1.5], "a b": {}}')
    will(
        Cue(failure="overloaded"),
        Cue([call("get_tide", '{"harbour": "Fowey"}')]),
        Cue([odd]),
        Cue([odd, call("get_moon", "{}")], remark=AWKWARD),
        Cue("At six."),
        Cue("It was cut sho", stop="length"),
    )
    prompts = [AWKWARD, "Thanks"]
    seen = loop(agent.post, dialect, prompts, stream=stream)
    source = learner.get(url("test")).text

    assert "mock_llm.will_call('get_tide', harbour='Fowey')" in source
    run_saved(source, dialect, stream=stream)
    with pytest.raises(AssertionError):
        run_saved(source, dialect, stream=stream, result="{}")
    will(Cue("Queued before."))
    learner.post(url("script"))
    assert loop(agent.post, dialect, prompts, stream=stream) == seen
    assert not ScriptStep.objects.exists()


def test_results_that_a_trimmed_history_has_dropped_are_still_checked(learner, agent):
    will(Cue([call("get_tide", "{}")]), Cue("One."), Cue("Two."), Cue("Three."))
    loop(agent.post, CHAT, ["A", "B", "C"], keep=2)
    source = learner.get(url("test")).text
    run_saved(source, CHAT, keep=2)
    with pytest.raises(AssertionError):
        run_saved(source, CHAT, keep=2, result="Other")


def test_a_refused_agent_gives_a_test_that_passes_once_it_is_mended(learner, agent):
    message = agent.reply(CHAT, asking()).message
    assert agent.send(CHAT, asking(message, said("user", "Well?"))).status_code == 400
    source = learner.get(url("test")).text
    run_saved(source, CHAT)

    def forgetful(base_url, prompts):
        with httpx.Client(base_url=base_url) as client:
            for request in (asking(), asking(message, said("user", "Well?"))):
                client.post("chat/completions", json=CHAT.encode_request(request))

    names = {}
    exec(source, names)
    names["run_agent"] = forgetful
    with serving() as mock, pytest.raises(AssertionError):
        names["test_when_is_high_tide_in_falmouth"](mock)
    assert mock.requests[-1].rule == "unanswered-call"


def test_the_test_applies_the_rules_of_the_server_that_was_recorded(learner, agent):
    agent.send(CHAT, asking(messages=[said("user", "你好")]), **{"X-Mock-Server": "mistral"})
    response = learner.get(url("test"))
    assert "mock_llm.server = 'mistral'" in response.text
    assert "test_conversation.py" in response["Content-Disposition"]
    with serving() as mock:
        mock.server = "mistral"
        sent = httpx.post(f"{mock.url}/v1/chat/completions", json=CHAT.encode_request(asking()))
    assert sent.headers["X-Mock-Server"] == "mistral"


def test_what_was_not_kept_whole_is_not_replayed(learner, agent, monkeypatch):
    monkeypatch.setattr(journal, "LOCAL_LIMITS", journal.Limits(100, 10_000))
    agent.send(CHAT, asking())
    will(Cue("Queued before."))
    for response in (learner.get(url("test")), learner.post(url("script"))):
        assert (response.status_code, "Request 1 was too large" in response.text) == (422, True)
    assert ScriptStep.objects.get().text == "Queued before."


AGENTS = {
    "pydantic-ai": """
from pydantic_ai import Agent
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.providers.anthropic import AnthropicProvider

def ask(base_url, prompt, tool):
    model = AnthropicModel("mock", provider=AnthropicProvider(base_url=base_url, api_key="any"))
    Agent(model, tools=[tool]).run_sync(prompt)
""",
    "langchain": """
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI

def ask(base_url, prompt, tool):
    model = ChatOpenAI(model="mock", base_url=base_url, api_key="any", streaming=True)
    create_agent(model, [tool]).invoke({"messages": prompt})
""",
}
TOOL = '''
UNITS = 17

def get_stock(sku: str) -> dict:
    """Units in stock for one product."""
    return {"sku": sku, "units": UNITS}
'''
# The saved test again, in the same run, since a framework takes seconds to import.
BROKEN = """
import agent
import test_saved

def test_broken(mock_llm, monkeypatch):
    monkeypatch.setattr(agent, "UNITS", "17")
    test_saved.test_how_many_of_a7_are_in_stock(mock_llm)
"""


@pytest.mark.parametrize(("framework", "suffix"), [("pydantic-ai", ""), ("langchain", "/v1")])
def test_a_frameworks_saved_test_passes_until_its_agent_breaks(framework, suffix, server, tmp_path):
    def python(*arguments):
        env = ENVIRONMENT | {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    Path(tmp_path, "agent.py").write_text(AGENTS[framework] + TOOL)
    with Visitor(server) as learner:
        page = learner.submit("/traffic/start/", follow_redirects=True).text
        base_url = re.search(r'id="base-url" value="(.*?)"', page)[1] + suffix
        asked = f"ask({base_url!r}, 'How many of A7 are in stock?', get_stock)"
        recorded = python("-c", f"from agent import *; {asked}")
        assert recorded.returncode == 0, recorded.stderr
        link = re.search(r'id="save-test" href="(.*?)"', learner.get("/traffic/").text)[1]
        source = learner.get(link).text
    filled = "import agent; agent.ask(base_url, *prompts, agent.get_stock)"
    Path(tmp_path, "test_saved.py").write_text(source.replace(UNFILLED, filled), "utf-8")
    Path(tmp_path, "test_broken.py").write_text(BROKEN)

    output = python("-m", "pytest", "-rA", "-p", "courseapp.testing").stdout
    assert "PASSED test_saved.py::test_how_many_of_a7_are_in_stock" in output, output
    assert "FAILED test_broken.py::test_broken" in output
    assert "'units': '17'" in output
