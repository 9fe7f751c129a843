from xml.etree import ElementTree

import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime.scenarios import load_scenarios, play
from courseapp.engine.wire.transcript import Message
from courseapp.web.ui.diagram import Step, render_chart, render_diagram
from courseapp.web.ui.steps import steps_from_events
from courseapp.web.ui.tiles import tiles_over_time

CHAT = DIALECTS["openai-chat"]
every_dialect = pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)


def steps_of(scenario, dialect=CHAT):
    return steps_from_events(play(scenario, dialect), dialect)


@every_dialect
def test_a_round_trip_is_eight_steps(dialect):
    steps = steps_of("round-trip", dialect)
    assert [(step.source, step.target, len(step.transcript)) for step in steps] == [
        ("app", "model", 1),
        ("model", "model", 1),
        ("model", "app", 2),
        ("app", "app", 2),
        ("app", "tool", 2),
        ("tool", "app", 3),
        ("app", "model", 3),
        ("model", "app", 4),
    ]
    [call_id] = steps[2].call_ids
    assert all(f'data-call="{call_id}"' in steps[index].payload() for index in (1, 2, 5, 6))


@every_dialect
def test_every_scenario_draws_with_every_event_after_the_prompt_in_a_step(dialect):
    for name in load_scenarios():
        events = play(name, dialect)
        steps = steps_from_events(events, dialect)
        covered = {position for step in steps for position in step.events}
        assert covered == set(range(steps[0].events.start, len(events))), name
        assert render_diagram(steps, id="d").count('class="seq-row') == len(steps)


def test_a_review_comes_before_the_tool_runs():
    labels = [step.label for step in steps_of("refund-review")]
    assert labels[4:7] == ["Ask for review", "Accept", "Run refund_order"]


def test_a_call_stopped_at_a_gate_never_reaches_the_tool_lane():
    steps = steps_of("not-allowed")
    assert [step.label for step in steps if step.failed] == ["Fails to authorize", "Error result"]
    assert all("tool" not in (step.source, step.target) for step in steps)


def test_a_refused_request_shows_the_providers_words():
    refusal = steps_of("dropped-result")[-1]
    assert refusal.label == "HTTP 400"
    assert "must be followed by tool messages" in refusal.payload()


def test_names_ids_and_links_stay_text_in_the_chart():
    hostile = '"><script>'
    steps = [Step(source="model", target="app", label=hostile, caption="", call_ids=(hostile,))]
    chart = ElementTree.fromstring(render_chart(steps, label=hostile, links=[{"href": hostile}]))
    assert chart.find(".//script") is None
    assert chart.find(".//a").get("href") == hostile


def test_a_tile_lives_from_the_step_that_adds_it_to_the_last_that_holds_it():
    a, b, c = (Message(role="user") for _ in range(3))
    tiles = tiles_over_time([[a], [a, b], [a, c, b], [b]])
    assert [(id(tile.message), tile.since, tile.until) for tile in tiles] == [
        (id(a), 0, 2),
        (id(c), 2, 2),
        (id(b), 1, 3),
    ]
