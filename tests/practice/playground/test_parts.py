"""A long run's diagram is drawn in parts, which must tell what the whole would."""

import re

import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime.scenarios import load_scenarios
from courseapp.practice.playground import diagram_parts as parts
from courseapp.practice.playground.models import Run
from courseapp.web.ui.steps import steps_from_events
from tests.practice.playground.browsing import move, start

HTMX = {"HX-Request": "true", "HX-Target": "workbench"}


def told(steps):
    return [
        (
            step.label,
            step.caption,
            step.call_ids,
            step.events.start,
            step.payload and step.payload(),
        )
        for step in steps
    ]


@pytest.fixture
def long_run(learner):
    run = start(learner, "Is A7 in stock?", model="mock-loop", step_budget=10)
    move(learner, run, "say", prompt="Is B2 in stock?")
    move(learner, run, "say", prompt="Is C9 in stock?")
    return run.get_absolute_url()


@pytest.mark.parametrize("dialect", ["openai-chat", "gemini"])
def test_the_parts_of_a_scenario_add_up_to_the_whole(learner, monkeypatch, dialect):
    monkeypatch.setattr(parts, "REQUESTS_IN_A_PART", 1)
    for name in load_scenarios():
        page = learner.get(f"/playground/scenarios/{name}/", {"dialect": dialect})
        viewed = page.context["viewed"]
        pieces = [step for part in parts.parts_of(viewed) for step in parts.steps_in(part, viewed)]
        assert told(pieces) == told(steps_from_events(viewed.events, viewed.dialect)), name


def test_a_long_run_opens_on_its_last_part_with_the_whole_conversation(learner, long_run):
    response = learner.get(long_run)
    assert re.findall(r'aria-label="Step \d+: Request (\d+)"', response.text) == [
        str(number) for number in range(21, 31)
    ]
    assert [part.label for part in response.context["panes"].parts] == ["1–10", "11–20", "21–30"]
    assert "Is B2 in stock?" in response.text


def test_links_lead_from_one_part_to_the_next_and_back(learner, long_run):
    def follow(href):
        return learner.get(href.removesuffix("#wire")).context["panes"]

    end_of_first = follow(f"{long_run}?step=999")
    second = follow(end_of_first.later.href)
    assert (second.detail.step.label, second.number) == ("Request 11", 1)
    assert follow(second.earlier.href).selected == end_of_first.selected
    assert follow(second.later.href).detail.step.label == "Call get_stock"
    assert follow(f"{long_run}?at=999999").later is None


def test_the_request_that_opens_a_part_marks_the_message_before_it(learner):
    run = start(learner, "Is A7 in stock?", model="mock-loop", step_budget=12)
    url = run.get_absolute_url()
    opening = learner.get(url).context["panes"].part.events.start
    page = learner.get(url, {"at": opening, "step": 1}).text
    # The question is row 0, and each of ten requests then adds a call and a result.
    assert re.findall(r'id="remark-(\d+)"[^>]* aria-current', page) == ["20"]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_page_after_a_step_is_the_one_that_a_reload_gives(learner, dialect):
    def panes(response):
        html = response.text.partition('<div class="pg-panes">')[2]
        return re.sub(r'name="(?:nonce|csrfmiddlewaretoken)" value="[^"]*"', "", html)

    run = start(learner, "Are A7 and B2 in stock?", model="mock-reasoning", stepping="")
    move(learner, run, "step")
    url = f"{run.get_absolute_url()}?dialect={dialect}"
    for _ in range(3):
        form = {"move": "step", "version": Run.objects.get().version}
        stepped = panes(learner.post(url, form, headers=HTMX))
        assert "Sequence" in stepped
        assert stepped == panes(learner.get(url, headers=HTMX))
