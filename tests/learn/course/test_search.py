import re

import pytest

from courseapp.engine.inspection.error_messages import field_errors
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.learn.course.search import search

TRACEBACK = """Traceback (most recent call last):
  File "/srv/agent/loop.py", line 41, in run_tool_calls
    reply = client.messages.create(model=MODEL, messages=history, tools=tools)
anthropic.BadRequestError: Error code: 400 - {'type': 'error', 'error': {'message': %r}}
During task with name 'model' and id '7c1e'"""


def urls(query):
    return [hit.page.url for hit in search(query, limit=10).hits]


def test_every_verbatim_message_finds_its_rule_inside_a_traceback():
    """A validator's words are left out, since they mean nothing without a real path."""
    for rule in RULES.values():
        for dialect in DIALECTS.values():
            for template in filter(lambda wording: wording.verbatim, rule.templates(dialect)):
                message = re.sub(r"\{\w+\}", "zq_77", template.text)
                if field_errors.is_one(message):
                    continue
                causes = search(TRACEBACK % message, limit=5).causes
                assert rule in [cause.match.rule for cause in causes], message


@pytest.mark.parametrize("method", ["get", "post"])
def test_a_pasted_error_shows_its_cause_before_anything_else(learner, method):
    pasted = TRACEBACK % "No tool call found for function call output with call_id call_Zx9."
    page = getattr(learner, method)("/search/", {"q": pasted}).text
    first_link = re.search('href="([^"]+)"', page.partition('id="results"')[2])[1]
    assert first_link == "/reference/#rule-orphan-result"


def test_an_error_that_is_not_about_the_transcript_says_so(learner):
    page = learner.post(
        "/search/", {"q": TRACEBACK % "Input is too long for requested model."}
    ).text
    assert "Not about your transcript" in page
    assert "Nothing matches" not in page


@pytest.mark.parametrize("first_line", [0, 1])
@pytest.mark.parametrize(
    "message", ["tools: Tool names must be unique.", "Tool names must be unique"]
)
def test_a_traceback_is_read_after_the_search_box_has_joined_its_lines(first_line, message):
    pasted = " ".join((TRACEBACK % message).splitlines()[first_line:]).strip()
    assert [cause.match.rule.id for cause in search(pasted, limit=5).causes] == [
        "duplicate-tool-name"
    ]


def test_a_tracebacks_source_lines_are_not_taken_for_its_error():
    source = '  File "a.py", line 3, in ask\n    retry_on("rate_limit_exceeded")\nKeyError: 0'
    assert search(source, limit=5).failure is None


def test_a_passage_is_found_by_its_words_in_any_form(course):
    course.lesson(
        "Limescale is mentioned.\n\n## Limescale {#scale}\n\nDescaling kettles.\n\n"
        "## Ids {#ids}\n\nQuote it in {{result-id}}.\n\n```python\npour_slowly()\n```"
    )
    assert urls("limescale") == ["/lessons/kettles/#scale", "/lessons/kettles/"]
    assert urls("how to descale a kettle")[0] == "/lessons/kettles/#scale"
    assert urls("limesc")[0] == "/lessons/kettles/#scale"
    assert urls("pour_slowly") == ["/lessons/kettles/#ids"]
    assert "/lessons/kettles/#ids" in urls("tool_use_id")
    assert "<mark>Descaling</mark> kettles." in search("descale", 5).hits[0].snippet


def test_a_word_finds_its_other_forms(course):
    course.lesson("## Failures {#failures}\n\nThe kettle retries twice.")
    assert "/lessons/kettles/#failures" in urls("retry")


def test_terms_helpers_tables_and_rules_are_found(course):
    assert urls("Tool call")[0] == "/glossary/#tool-call"
    assert urls("parse_tool_calling")[0] == "/reference/#parse_tool_calling"
    assert urls("cachedContentTokenCount") == ["/reference/#table-usage"]
    assert urls("duplicate-result")[0] == "/reference/#rule-duplicate-result"


@pytest.mark.parametrize(
    "query",
    [
        "",
        "\0",
        "([*",
        'a" OR NEAR(title:b',
        "_",
        "<script>alert(1)</script>",
        "the",
        "ß İ",
        pytest.param("a b " * 50_000, id="long"),
    ],
)
@pytest.mark.parametrize("target", ["", "suggestions", "results"])
def test_any_query_gets_a_page_and_stays_text(learner, query, target):
    response = learner.post("/search/", {"q": query}, HTTP_HX_TARGET=target)
    assert response.status_code == 200
    assert "<script>alert" not in response.text
    assert ("<html" in response.text) == (not target)


def test_finding_nothing_says_so_and_offers_a_way_on(learner):
    page = learner.get("/search/", {"q": "xylophone"}).text
    assert "Nothing matches “xylophone”" in page
    assert "Try fewer words" in page


@pytest.mark.parametrize(
    ("question", "passage"),
    [
        ("how do I set a timeout on a tool?", "your-runtime/#timeouts"),
        ("why is my agent so expensive?", "the-loop-in-production/#cost"),
        ("optional parameter", "declaring-tools/#optional-fields"),
        ("how do I shorten the history?", "the-loop-in-production/#trimming"),
        ("why does my agent keep calling the same tool?", "declaring-tools/#forced-loop"),
    ],
)
def test_a_plain_question_finds_its_passage_among_the_first_three(question, passage):
    assert f"/lessons/{passage}" in urls(question)[:3]


def test_a_section_is_found_by_the_symptoms_listed_for_it(course):
    course.lesson("## Limescale {#scale}\n\nDescale it.")
    course.write(
        "symptoms.yaml", "synonyms: [flake speck]\nsections: {kettles#scale: [white flakes]}"
    )
    assert urls("why are there flakes?") == urls("specks") == ["/lessons/kettles/#scale"]
    course.write("symptoms.yaml", "sections:\n  kettles#gone: [white flakes]")
    assert course.problems() == [("symptoms.yaml", 2, "there is no such section")]
