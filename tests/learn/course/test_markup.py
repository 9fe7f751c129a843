import re
from html import unescape

import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.learn.course.facts import load_facts
from courseapp.learn.course.markup import plain_text, render_inline, render_markdown

pytestmark = pytest.mark.usefixtures("course")


@pytest.mark.parametrize("written", ["tool call", "Tool Calls", "function call", "tool-call|it"])
def test_a_term_links_to_the_glossary_in_the_authors_words(written):
    html = render_inline(f"[[{written}]]")
    assert 'href="/glossary/#tool-call"' in html
    assert plain_text(html) == written.rpartition("|")[2]


@pytest.mark.parametrize(
    ("term", "definition"),
    [
        ("tool call", "A “request” to run `get_stock`, answered by a tool result."),
        ("tool result", "What a <tool> gives back."),
    ],
)
def test_a_term_carries_its_definition_as_text(term, definition):
    html = render_inline(f"*See [[{term}]]*")
    assert unescape(re.search('data-definition="([^"<]*)"', html)[1]) == definition


def test_code_is_left_alone_and_html_is_text():
    assert render_inline("`[[a]] {{b}}` <script>x</script>") == (
        "<code>[[a]] {{b}}</code> &lt;script&gt;x&lt;/script&gt;"
    )


def test_an_aligned_table_needs_no_style_attribute():
    html = render_markdown("| n |\n| --: |\n| 1 |")
    assert '<td class="align-right">' in html
    assert "style=" not in html


def test_a_fact_follows_the_dialect_unless_it_names_one():
    html = render_inline("{{result-id}} or {{result-id@bedrock}}", DIALECTS["anthropic"])
    assert plain_text(html) == "tool_use_id or toolUseId"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("history", "messages input messages contents messages"),
        ("schema", "parameters parameters input_schema parametersJsonSchema inputSchema.json"),
        ("call-id", "id call_id id id toolUseId"),
        ("arguments", "arguments arguments input args input"),
        ("result-id", "tool_call_id call_id tool_use_id id toolUseId"),
        ("result-content", "content output content response content"),
        ("stop", "finish_reason status stop_reason finishReason stopReason"),
        ("stop-call", "tool_calls completed tool_use STOP tool_use"),
        ("stop-length", "length incomplete max_tokens MAX_TOKENS max_tokens"),
        ("input-tokens", "prompt_tokens input_tokens input_tokens promptTokenCount inputTokens"),
        ("cached-counted", "yes yes no; add them yes no; add them"),
    ],
)
def test_facts_read_from_the_engine_are_the_providers_own(name, expected):
    assert " ".join(load_facts().by_id[name].values.values()).replace("`", "") == expected
