import json
from dataclasses import replace

import pytest

from courseapp import paths
from courseapp.engine.content.cache import forget
from courseapp.engine.content.files import ContentError
from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.challenges import judge
from courseapp.engine.runtime.history import exchanges, transcript
from courseapp.engine.runtime.scenarios import load_scenarios, play
from courseapp.engine.runtime.translation import in_dialect
from tests.engine.runtime.driving import CHAT, answer, ask, begin, of, restarted

ANTHROPIC, GEMINI = DIALECTS["anthropic"], DIALECTS["gemini"]
HEAD = "title: T\nsummary: S\nlesson: round-trip\ntry: [a]\nnotice: [b]\n"


@pytest.fixture
def write_scenario(tmp_path, monkeypatch):
    (tmp_path / "scenarios").mkdir()
    monkeypatch.setattr(paths, "LESSONS", tmp_path)
    forget()
    yield lambda text: (tmp_path / "scenarios" / "mine.yaml").write_text(HEAD + text)
    forget()


@pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)
def test_every_scenario_plays_and_no_challenge_starts_solved(dialect):
    for name, scenario in load_scenarios().items():
        events = play(name, dialect)
        assert exchanges(events, dialect)[-1].response_json, name
        assert not scenario.goals or not all(met for _, met in judge(scenario, events)), name


def test_a_scenario_plays_the_same_every_time():
    names = ("parallel-calls", "tool-timeout", "two-reviews", "streamed-call")
    first = [play(name, CHAT) for name in names]
    forget()
    assert [play(name, CHAT) for name in names] == first


def test_swapped_ids_give_a_confidently_wrong_answer():
    assert "B2 has 0 units" in answer(play("parallel-calls", CHAT))
    assert "B2 has 4 units" in answer(play("swapped-ids", CHAT))


@pytest.mark.parametrize(
    ("action", "broken"),
    [
        ("drop-result", {"unanswered-call"}),
        ("change-id", {"unanswered-call", "orphan-result"}),
        ("trim", {"orphan-result"}),
        ("insert-message", {"result-not-adjacent"}),
        ("interrupt", {"unanswered-call"}),
    ],
)
def test_each_break_is_refused_under_its_rule(action, broken):
    loop = begin("Are A7 and B2 in stock?")
    loop.run(before_request=2)
    loop.tamper(action)
    loop.run()
    assert {finding.rule for finding in of(ev.Refused, loop.events)[0].findings} == broken


@pytest.mark.parametrize(
    ("text", "line", "problem"),
    [
        ("settings:\n  tools:\n    - get_stok\nscript: [{say: Hi}]", 8, "name one of get_stock"),
        ("script:\n  - say: Hi\n  - {say: Hi, retry: true}", 8, "exactly one"),
        ("script:\n  - say: Hi\n  - review: accept", 8, "already been decided"),
        ("script:\n  - say: Hi\n  - {tamper: trim, before_request: 9}", 8, "request 9"),
    ],
)
def test_an_authors_mistake_names_its_line(write_scenario, text, line, problem):
    write_scenario(text)
    with pytest.raises(ContentError, match=rf"mine.yaml:{line}: .*{problem}"):
        play("mine", CHAT)


@pytest.mark.parametrize("target", DIALECTS.values(), ids=DIALECTS)
@pytest.mark.parametrize("source", DIALECTS.values(), ids=DIALECTS)
def test_a_translated_run_reads_as_if_it_had_been_played_in_that_dialect(source, target):
    translated = exchanges(in_dialect(play("dropped-result", source), target), target)[-1]
    native = exchanges(play("dropped-result", target), target)[-1]
    assert translated.refusal.message == native.refusal.message
    ids = [[call.id for call in sent.request.messages[1].calls] for sent in (translated, native)]
    assert ids[0] == ids[1]


@pytest.mark.parametrize("before_request", [None, 2])
def test_a_run_can_change_dialect_in_the_middle_of_a_review(before_request):
    stored = ask("Refund 18 on order 1043.")
    kept = list(stored.events)
    stored.events = in_dialect(kept, ANTHROPIC)
    loop = restarted(stored, ANTHROPIC)
    loop.decide(next(iter(loop.state.reviews)), "accept")
    loop.run(before_request)
    mixed = kept + loop.events[len(kept) :]
    for dialect in DIALECTS.values():
        _, call, result, *_ = transcript(in_dialect(mixed, dialect)).messages
        assert call.calls[0].id == result.results[0].call_id
        assert call.calls[0].id.startswith(dialect.call_id_prefix)


def test_a_refusal_is_not_put_in_the_mouth_of_a_provider_that_would_accept():
    [failed] = of(ev.Failed, in_dialect(play("wrong-id", CHAT), GEMINI))
    assert failed.problem.startswith(f"{CHAT.label} refused this request")


def test_ids_are_respelled_inside_an_edit_but_never_in_what_someone_said():
    loop = begin("Is A7 in stock?")
    loop.run(before_request=2)
    body = CHAT.encode_request(loop.state.transcript.request())
    call_id = body["messages"][2]["tool_call_id"]
    said = {"role": "user", "content": f"What was {call_id}?"}
    loop.edit(json.dumps(body | {"messages": [*body["messages"], said], "seed": 7}))
    translated = in_dialect(loop.events, ANTHROPIC)
    _, call, result, question = transcript(translated).messages
    assert call.calls[0].id == result.results[0].call_id == call_id.replace("call_", "toolu_")
    assert (question.text, json.loads(translated[-1].body)["seed"]) == (said["content"], 7)


def test_a_run_saved_with_the_shops_older_declarations_still_keeps_its_tools():
    scenario = load_scenarios()["fix-the-leak"]
    older = tuple(replace(tool, description="Once.") for tool in scenario.config.tools)
    events = ask("Hello", tools=older).events
    assert [is_met for goal, is_met in judge(scenario, events) if goal.check == "keeps"] == [True]
