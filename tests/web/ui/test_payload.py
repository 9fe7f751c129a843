import json
import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courseapp.web.ui.chips import chip
from courseapp.web.ui.code import render_code
from courseapp.web.ui.json_lines import lines
from courseapp.web.ui.payload import render_payload

KEYS = st.sampled_from(["id", "function", "tool_call_id", "tools"]) | st.text(max_size=5)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(st.characters(), max_size=30),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=4),
)


def text_of(html):
    return unescape(re.sub(r"<[^>]*>", "", html))


def toned(html, tone):
    rows = re.findall(rf'<span class="l d\d {tone}">(.*?)(?=<span class="l |</div>|<div)', html)
    return [text_of(row).strip() for row in rows]


@given(JSON, st.sampled_from([0, 58]))
def test_the_text_shown_is_the_value(value, width):
    shown = "\n".join(text_of(line.render()) for line in lines(value, width=width))
    assert json.loads(shown) == value


@pytest.mark.parametrize(
    "render",
    [
        lambda text: render_payload({text: text, "call_id": text}, title=text, marks={(): text}),
        lambda text: render_code(text, "python", title=text),
        chip,
    ],
)
@pytest.mark.parametrize("text", ["<img src=x>", "'\"><img>", "\ud800<img>"])
def test_markup_and_broken_unicode_stay_text(render, text):
    assert b"<img" not in render(text).encode()


def test_only_appended_messages_are_new():
    first = {"messages": [{"content": "a" * 30}, {"content": "b" * 30}]}
    second = {"messages": [*first["messages"][1:], {"content": "c" * 30}]}
    assert toned(render_payload(second, previous=first), "new") == [f'{{"content": "{"c" * 30}"}}']


def test_a_repeated_message_is_new_the_second_time():
    message = {"content": "a" * 30}
    assert len(toned(render_payload([message, message], previous=[message]), "new")) == 1


def test_a_mark_on_a_missing_field_falls_on_its_owner():
    body = {"messages": [{"content": "a" * 30}, {"role": "tool"}]}
    html = render_payload(body, marks={("messages", 1, "tool_call_id"): "No id."})
    assert toned(html, "marked") == ['{"role": "tool"}']
    assert '<div class="code-note">No id.</div>' in html


def test_unchanged_declarations_fold_unless_they_hold_a_fault():
    body = {"model": "m", "messages": [], "tools": [{"name": "x" * 40}] * 9}
    assert "9 lines of declarations, sent again unchanged" in render_payload(body, previous=body)
    assert "<details" not in render_payload(body, previous=body, marks={("tools", 3): ""})


def test_only_call_ids_become_chips():
    body = {"id": "resp_1", "output": [{"id": "fc_1", "call_id": "c1"}, {"id": "c2", "input": {}}]}
    assert re.findall(r'data-call="(.*?)"', render_payload(body)) == ["c1", "c2"]


def test_neighbouring_ids_differ_in_colour_and_mark_and_keep_them_across_dialects():
    def look(call_id):
        return re.search(r"chip (h\d) (m\d)", chip(call_id)).groups()

    hues, marks = zip(*(look(f"call_{n}") for n in range(1, 8)), strict=True)
    assert len(set(hues)) == len(set(marks)) == 7
    assert look("call_3DA7HNna") == look("toolu_3DA7HNna")
