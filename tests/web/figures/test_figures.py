import re
from html import unescape

import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime import history
from courseapp.engine.runtime.scenarios import play
from courseapp.web.figures import FIGURES, FigureSpec
from courseapp.web.figures.billing import bill

CHAT = DIALECTS["openai-chat"]
every_dialect = pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)


def draw(name, scenario, dialect=CHAT, **spec):
    return FIGURES[name](FigureSpec("f", scenario, **spec), dialect)


def text_of(html):
    return unescape(re.sub(r"<[^>]*>", "", html))


def test_the_bill_matches_the_worked_example():
    assert bill(2000, 500, 10) == (42_500, 11_725)
    assert "42,500" in draw("cost", "long-loop")


@every_dialect
def test_growth_adds_up_to_the_usage_that_the_replies_report(dialect):
    exchanges = history.exchanges(play("long-loop", dialect), dialect)
    billed = sum(exchange.reply.usage.input_tokens for exchange in exchanges)
    assert f"The total billed is {billed:,}," in draw("growth", "long-loop", dialect)


@every_dialect
def test_swapping_two_ids_crosses_two_lines_and_changes_the_answer(dialect):
    html = draw("swap", "swapped-ids", dialect)
    right, wrong = re.findall(r"the answer is \w+</b>(.*?)</p>", html, re.DOTALL)
    assert right != wrong
    assert html.count('<path class="wrong"') == 2


def test_morph_shows_each_dialects_schema_key():
    shown = text_of(draw("morph", "round-trip", tool="get_stock"))
    for key in ("parameters", "input_schema", "parametersJsonSchema", "inputSchema"):
        assert f'"{key}"' in shown


@every_dialect
def test_only_a_forced_choice_calls_a_tool_for_small_talk(dialect):
    html = draw("choice", "round-trip", dialect)
    replies = re.findall(r"Model, (with a call|in prose)", html)
    assert replies[:6] == ["with a call", "in prose"] + ["with a call"] * 4
    assert replies[6:] == ([] if dialect.id == "bedrock" else ["in prose"] * 2)
    assert ("has no such setting" in html) == (dialect.id == "bedrock")


@every_dialect
def test_the_race_is_not_won_in_call_order(dialect):
    places = re.findall(r"Finished (\w+)", draw("race", "parallel-calls", dialect))
    assert places != sorted(places) == ["1st", "2nd", "3rd"]


@every_dialect
def test_the_race_lights_up_only_the_result_that_has_just_finished(dialect):
    lines = draw("race", "parallel-calls", dialect).split('<span class="l ')
    lit = "".join(line for line in lines if re.match(r'd\d+ focus"', line))
    assert re.findall(r"units\W+(\d+)", text_of(lit)) == ["0", "27", "4"]


@every_dialect
def test_the_fragments_drawn_join_up_to_each_calls_arguments(dialect):
    buffers = re.findall(
        r'<p class="buffer">(.*?)</p>', draw("fragments", "streamed-call", dialect)
    )
    reply = history.exchanges(play("streamed-call", dialect), dialect)[0].reply
    assert [text_of(buffer) for buffer in buffers] == [
        call.arguments for call in reply.message.calls
    ]


@every_dialect
def test_a_trim_is_refused_where_it_starts_on_a_result(dialect):
    html = draw("trim", "orphaning-trim", dialect)
    refused = re.findall(r"Drop the first (\d) messages. <b>Refused", html)
    assert {"2", "6"} <= set(refused)
    assert "Drop the first 4 messages. This cut is safe" in html


@pytest.mark.parametrize(
    ("name", "scenario", "spec", "problem"),
    [
        ("sequence", "round-trip", {"captions": ["One."]}, "1 captions for 8 steps"),
        ("morph", "round-trip", {"tool": "x"}, "needs the tool 'x'"),
        ("growth", "orphaning-trim", {}, "only grows"),
        ("swap", "round-trip", {}, "needs a swap"),
        ("swap", "dropped-result", {}, "needs a swap"),
        ("race", "round-trip", {}, "needs parallel calls"),
        ("fragments", "round-trip", {}, "needs a streamed call"),
        ("trim", "round-trip", {}, "needs a trim"),
    ],
)
def test_a_figure_says_what_its_directive_lacks(name, scenario, spec, problem):
    with pytest.raises(ValueError, match=problem):
        draw(name, scenario, **spec)


def test_calls_that_share_an_event_share_its_caption():
    assert "2 calls arrive whole" in draw("fragments", "streamed-call", DIALECTS["gemini"])
