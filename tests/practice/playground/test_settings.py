"""The controls, and the challenges that are solved with them."""

import json

import pytest

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.history import exchanges
from courseapp.engine.runtime.scenarios import load_scenarios
from courseapp.engine.runtime.state import state_of
from courseapp.practice.playground import limits
from courseapp.web.learners.models import Achievement
from tests.engine.runtime.driving import CHAT, answer, of
from tests.practice.playground.browsing import (
    change_settings,
    editor,
    events,
    fields,
    run_at,
    start,
)

TIDE = {
    "tool5-name": "get_tide",
    "tool5-description": "High tide in a harbour.",
    "tool5-parameters": '{"type":"object","properties":{"harbour":{"type":"string"}}}',
    "tool5-sample": '{"high_tide": "14:05"}',
}
STRICT_SCHEMA = {
    "type": "object",
    "properties": {"town": {"type": "string"}, "express": {"type": ["boolean", "null"]}},
    "required": ["town", "express"],
    "additionalProperties": False,
}
FIXES = {
    "fix-the-loop": {"tool_choice": "auto"},
    "fix-the-cut-off": {"max_tokens": ""},
    "fix-the-description": {"tool5-description": "The price of delivery to a town."},
    "fix-the-schema": {"tool5-parameters": json.dumps(STRICT_SCHEMA)},
    "fix-the-leak": {"user": "customer"},
}


def solved():
    return list(Achievement.objects.values_list("slug", flat=True))


def test_the_controls_reach_the_wire(learner):
    controls = {"system": "Be brief.", "tool_choice": "tool:get_stock", "max_tokens": 300}
    tools = {"tool0-description": "Mine", "tool0-strict": "on", "tool1-enabled": None}
    run = start(learner, "Hi", parallel=None, stream="on", step_budget=1, **controls, **tools)
    [exchange] = exchanges(events(run), CHAT)
    body, declared = exchange.request_json, exchange.request.functions
    assert body["messages"][0] == {"role": "system", "content": "Be brief."}
    assert body["tool_choice"]["function"] == {"name": "get_stock"}
    assert (body["parallel_tool_calls"], body["stream"], exchange.request.max_tokens) == (
        False,
        True,
        300,
    )
    assert (declared[0].description, declared[0].strict) == ("Mine", True)
    assert "get_order" not in [tool.name for tool in declared]


def test_a_form_left_alone_changes_no_scenarios_settings(learner):
    for name in ("fix-the-loop", "fix-the-schema", "fix-the-leak", "be-the-runtime"):
        run = run_at(change_settings(learner, f"/playground/scenarios/{name}/"))
        after, before = state_of(events(run)).transcript.config, load_scenarios()[name].config
        assert after.offered.keys() == before.offered.keys()
        assert (after.model, after.forced_tool, after.manual) == (
            before.model,
            before.forced_tool,
            before.manual,
        )
    assert solved() == []


def test_a_learner_declares_and_removes_a_tool(learner):
    run = start(learner, "When is high tide in Falmouth?", **TIDE)
    assert "14:05" in answer(events(run))
    change_settings(learner, run.get_absolute_url(), "apply", **{"tool5-remove": "on"})
    assert "get_tide" not in state_of(events(run)).transcript.config.offered


@pytest.mark.parametrize(
    ("field", "value", "problem"),
    [
        ("parameters", '{"type":\r\n}', "line 2, column 1"),
        ("parameters", '{"properties": {"a": {"type": "text"}}}', "properties.a.type"),
        ("parameters", '{"$ref": "other.json"}', "$ref"),
        ("parameters", json.dumps({"title": "x" * 4000}), "4,000 characters"),
        ("name", "get_stock", "Another tool has that name"),
        ("name", "two words", "no spaces"),
    ],
)
def test_a_tools_mistake_is_shown_in_place_with_the_text_kept(learner, field, value, problem):
    url = "/playground/scenarios/round-trip/"
    response = change_settings(learner, url, **TIDE | {f"tool5-{field}": value})
    assert problem in response.context["form"].tool_forms[5].errors[field][0]
    assert (response.status_code, fields(response)[f"tool5-{field}"]) == (422, value)


def test_there_is_no_room_for_a_tool_beyond_the_limit(learner, monkeypatch):
    monkeypatch.setattr(limits, "OWN_TOOLS", 1)
    page = learner.get("/playground/scenarios/own-tool/?tab=settings").text
    assert "Declare a tool of your own" not in page


def test_settings_wait_for_a_pending_review(learner):
    url = start(learner, "Refund 18 on order 1043.").get_absolute_url()
    response = change_settings(learner, url, "apply", review="never")
    assert "under review" in response.context["error"]
    assert fields(response)["review"] == "never"


@pytest.mark.parametrize("name", FIXES)
def test_a_challenge_is_solved_by_its_fix_and_recorded(learner, name):
    run = run_at(change_settings(learner, f"/playground/scenarios/{name}/", **FIXES[name]))
    assert solved() == [name]
    assert "Challenge solved" in learner.get(run.get_absolute_url()).text
    learner.post(f"{run.get_absolute_url()}delete/")
    assert "1 of 7 solved" in learner.get("/playground/").text


@pytest.mark.parametrize(
    ("name", "dodge"),
    [
        ("fix-the-loop", {"step_budget": 5}),
        ("fix-the-schema", {"tool5-strict": None}),
        ("fix-the-description", {"tool_choice": "tool:svc_q2"}),
        ("fix-the-leak", {"model": "mock"}),
        ("fix-the-leak", {"tool0-fault": "none"}),
    ],
)
def test_dodging_a_challenge_does_not_solve_it(learner, name, dodge):
    run_at(change_settings(learner, f"/playground/scenarios/{name}/", **dodge))
    assert solved() == []


def test_the_broken_transcript_is_solved_by_mending_the_id(learner, stranger):
    url = "/playground/scenarios/fix-the-transcript/"
    body = editor(learner, url)
    body["messages"][2]["tool_call_id"] = body["messages"][1]["tool_calls"][0]["id"]
    run = run_at(learner.post(url, {"move": "edit", "text": json.dumps(body)}))
    link = learner.post(f"{run.get_absolute_url()}share/", follow=True).context["share_url"]
    run_at(stranger.post(link, {"move": "fork"}))
    assert solved() == ["fix-the-transcript"]


@pytest.mark.parametrize(
    ("a7", "c9", "is_solved"),
    [
        ('{"units": 12}', '{"units": 35}', True),
        ("12 units", "35", True),
        ('{"stock": 12}', '{"sku": "C9", "count": "35", "reserved": 0}', True),
        ("We have 12.", "C9: 35.0 in stock", True),
        ("35 units", "12 units", False),
        ("120 units", "35 units", False),
        ("12.5 units", "35 units", False),
        ("not 12", "35 units", False),
        ("12 or 35", "12 or 35", False),
    ],
)
def test_being_the_runtime_takes_any_fair_result_under_its_own_id(learner, a7, c9, is_solved):
    url = "/playground/scenarios/be-the-runtime/"
    calls = of(ev.Replied, learner.get(url).context["viewed"].events)[0].reply.message.calls
    results = [
        {"role": "tool", "tool_call_id": call.id, "content": content}
        for call, content in zip(calls, (a7, c9), strict=True)
    ]
    run_at(learner.post(url, {"move": "write", "text": json.dumps(results)}))
    assert bool(solved()) == is_solved


def test_a_learners_tool_works_beside_the_shops_and_its_call_is_explained(learner):
    run = start(learner, "When is high tide in St Mary's, and is A7 in stock?", **TIDE)
    reply = learner.get(run.get_absolute_url(), {"step": 3}).context["panes"].detail
    assert [call.args for call in reply.event.reply.message.calls] == [
        {"harbour": "St Mary's"},
        {"sku": "A7"},
    ]
    assert [call.tool for call in reply.why.explanation.calls] == ["get_tide", "get_stock"]


def test_the_first_page_opens_on_the_workbench_and_folds_the_other_scenarios(learner):
    page = learner.get("/playground/").text
    unfolded, _, rest = page.partition('<details class="pg-all">')
    folded, _, below = rest.partition("</details>")
    assert all(part in unfolded for part in ('name="prompt"', "refund_order", "seq-chart"))
    links = [part.count('href="/playground/scenarios/') for part in (unfolded, folded, below)]
    challenges = sum(bool(scenario.goals) for scenario in load_scenarios().values())
    assert links == [4, len(load_scenarios()) - challenges, challenges]
