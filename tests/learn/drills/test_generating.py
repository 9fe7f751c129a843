"""Every drill has exactly the answer that it claims."""

import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courseapp.engine.mock.serving.provider import judge
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.rules import check, check_behaviour
from courseapp.engine.wire.transcript import Call, Result, Text, Tool, ToolChoice
from courseapp.learn.drills.generating import (
    ERROR,
    LEVELS,
    LONG,
    SEEDS,
    SILENT_LEVEL,
    kind_at,
    kinds_for,
    make_drill,
    seed_for,
)
from courseapp.learn.drills.kinds import KINDS, SOUND

drills = st.builds(
    make_drill,
    st.sampled_from(list(LEVELS.values())),
    st.sampled_from(list(DIALECTS.values())),
    st.integers(SEEDS[0], SEEDS[-1]),
)


def misfiled(drill):
    """The places of results that do not say what the log says of their call."""
    calls = (part for part in drill.conversation.request.parts() if isinstance(part, Call))
    log = dict(zip((call.id for call in calls), drill.conversation.log(), strict=True))
    return {
        key
        for key, place in drill.places.items()
        if isinstance(place.node, Result)
        and not log[place.call_id].endswith(f" {place.node.text!r}")
    }


@settings(max_examples=400)
@given(drills)
def test_a_drill_has_the_fault_that_it_claims_and_no_other(drill):
    broken = {finding.rule for finding in drill.findings}

    assert check(drill.conversation.request, drill.dialect) == []
    assert (drill.body == drill.sound_body) == (drill.kind is SOUND)
    assert bool(drill.faulty_places) == (drill.kind is not SOUND)
    if drill.kind.rules:
        assert broken & set(drill.kind.rules)
    else:
        assert judge(drill.request, drill.dialect) is None
        assert misfiled(drill) <= drill.faulty_places
        assert drill.kind.id == "reused-output" or misfiled(drill) == drill.faulty_places
    assert drill.options.count(drill.kind) == 1
    assert len(drill.options) >= 3
    offered = {kind.id for kind in drill.options}
    if drill.level is LONG:
        assert sum(isinstance(part, Call) for part in drill.request.parts()) >= 3
    if drill.level is not ERROR:
        assert [k for k in drill.options if k != drill.kind and broken & set(k.rules)] == []
        if "arguments" in drill.kind.id:
            assert len(offered & {"malformed-arguments", "arguments-wrong-type"}) == 1
        assert drill.reasons or "missing-reasoning" not in offered
        in_history = {
            drill.places[key].path[0] == drill.dialect.history_key for key in drill.faulty_places
        }
        assert in_history <= {drill.half == "conversation"}


@pytest.mark.parametrize("dialect", DIALECTS.values(), ids=list(DIALECTS))
def test_no_wrong_option_can_bring_the_error_that_is_shown(dialect):
    sample = [make_drill(ERROR, dialect, seed) for seed in range(80)]

    def opening(drill):
        return re.sub(r"\d+", "", drill.refusal.message)[:60]

    for drill in sample:
        twins = {other.kind for other in sample if opening(other) == opening(drill)}
        assert twins.intersection(drill.options) == {drill.kind}


@settings(max_examples=60)
@given(st.sampled_from(list(DIALECTS.values())), st.integers(0, 999))
def test_a_silent_fault_changes_the_answer(dialect, seed):
    drill = make_drill(SILENT_LEVEL, dialect, seed)
    answers = map(drill.conversation.next_answer, [drill.request, drill.conversation.request])
    assert len(set(answers)) == (1 if drill.kind is SOUND else 2)
    # So it is the same answer for a model that pairs by position.
    parts = list(drill.request.parts())
    in_call_order = [part.id for part in parts if isinstance(part, Call)]
    assert [part.call_id for part in parts if isinstance(part, Result)] == in_call_order


@settings(max_examples=20)
@given(drills)
def test_a_seed_gives_the_same_drill_again(drill):
    again = make_drill(drill.level, drill.dialect, drill.seed)
    assert (again.body, again.options) == (drill.body, drill.options)
    assert kind_at(drill.level, drill.dialect, drill.seed) is drill.kind


def test_every_kind_is_set_somewhere_and_only_where_it_is_a_fault():
    where = {
        (kind.id, dialect.id)
        for level in LEVELS.values()
        for dialect in DIALECTS.values()
        for kind in kinds_for(level, dialect)
    }
    assert {kind for kind, _ in where} == set(KINDS)
    assert ("missing-call-id", "gemini") not in where
    assert ("result-not-adjacent", "openai-responses") not in where


def drills_of_every_kind(dialect, levels, seeds):
    dice = Random(0)
    for level in levels:
        for kind in kinds_for(level, dialect):
            for _ in range(seeds):
                yield make_drill(level, dialect, seed_for(kind, level, dialect, dice))


def where(drill, kind, is_wanted=lambda node: True):
    places = drill.places.items()
    return {key for key, at in places if isinstance(at.node, kind) and is_wanted(at.node)}


def fair_places(drill):
    """The parts of the fault, as a reader of the request would find them without the rules."""
    parts, tools = list(drill.request.parts()), drill.request.functions
    called = [part.id for part in parts if isinstance(part, Call)]
    quoted = [part.call_id for part in parts if isinstance(part, Result)]
    lone_calls = where(drill, Call, lambda call: call.id not in quoted)
    lone_results = where(drill, Result, lambda result: result.call_id not in called)
    repeated = {call_id for call_id in quoted if quoted.count(call_id) > 1}
    match drill.kind.id:
        case "unanswered-call" | "orphan-result" | "wrong-id" | "missing-call-id":
            return lone_calls | lone_results
        case "duplicate-result" | "duplicate-call-id":
            return {key for key, place in drill.places.items() if place.call_id in repeated}
        case "result-not-adjacent":
            return where(drill, Text, lambda text: "still there" in text.text)
        case "missing-reasoning":
            last = drill.conversation.request.messages
            ids = [call.id for call in [m for m in last if m.calls][-1].calls]
            return where(drill, Call, lambda call: call.id in ids)
        case "reused-output" | "swapped-ids":
            return where(drill, Result, lambda result: result.call_id in quoted[-2:])
        case "duplicate-tool-name":
            return where(drill, Tool, lambda tool: tool.name == tools[-1].name)
        case "tool-choice-undeclared":
            return where(drill, ToolChoice)
    return set()


@pytest.mark.parametrize("dialect", DIALECTS.values(), ids=list(DIALECTS))
def test_in_every_kind_the_rules_agree_with_the_key_and_every_fair_place_is_accepted(dialect):
    levels = [level for level in LEVELS.values() if level is not ERROR]
    for drill in drills_of_every_kind(dialect, levels, seeds=12):
        broken = {finding.rule for finding in check(drill.request, dialect)}
        named = [kind for kind in drill.options if broken & set(kind.rules)]
        assert named == ([drill.kind] if drill.kind.rules else []), drill.url
        assert broken <= drill.kind.possible_rules, drill.url
        assert check_behaviour(drill.conversation.request, None, dialect) == [], drill.url
        assert fair_places(drill) <= drill.faulty_places, drill.url
        # Pointing at random must not do.
        assert len(drill.faulty_places) < len(drill.places) - 1, drill.url
        if drill.kind.id in ("duplicate-result", "duplicate-call-id", "wrong-id", "orphan-result"):
            assert fair_places(drill) == drill.faulty_places, drill.url


@pytest.mark.parametrize("dialect", DIALECTS.values(), ids=list(DIALECTS))
def test_an_error_is_offered_with_none_of_its_other_causes(dialect):
    for drill in drills_of_every_kind(dialect, [ERROR], seeds=12):
        others = [kind for kind in drill.options if kind is not drill.kind]
        assert len(others) >= 2, drill.url
        assert [k for k in others if drill.refusal.rule in k.possible_rules] == [], drill.url
        assert set(others).isdisjoint(drill.other_causes), drill.url


def test_geminis_wrong_count_is_not_offered_beside_a_result_too_many():
    drill = make_drill(ERROR, DIALECTS["gemini"], 4)
    assert drill.refusal.rule == "result-count-mismatch"
    assert KINDS["orphan-result"] in set(drill.other_causes) - set(drill.options)
