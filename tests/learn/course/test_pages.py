import re
from unittest import mock

import pytest
from django.conf import settings as site_settings

from courseapp import tool_calling
from courseapp.engine.content.files import ContentError
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.learn.course import pages
from courseapp.learn.course.markup import plain_text
from courseapp.school.accounts.models import Account

URL = "/lessons/kettles/"


def test_a_lesson_has_its_objectives_contents_terms_and_neighbours(course, learner):
    course.lesson("word " * 600 + "\n\n## Spouts {#spouts}")
    course.lesson("Text.", folder="02-teapots")
    first, last = learner.get(URL).text, learner.get("/lessons/teapots/").text
    assert "Lesson 1 of 2 · 3 minute read" in first
    assert "<li>Boil water.</li>" in first
    assert '<li class="level-2"><a href="#spouts">Spouts</a>' in first
    assert '<dt><a href="/glossary/#tool-call">' in first
    assert 'href="/lessons/teapots/" rel="next"' in first
    assert f'href="{URL}" rel="prev"' in last
    assert "The final exam" in last


def test_an_unknown_lesson_is_not_found(course, learner):
    assert learner.get(URL).status_code == 404


def test_the_dialect_changes_the_page_and_is_remembered_for_that_reader(course, learner, stranger):
    course.add_scenario("round-trip")
    course.lesson(
        "In {{result-id}}.\n::: payload scenario=round-trip show=result\n:::\n"
        "::: only dialects=anthropic\nBlocks.\n:::\n::: only except=anthropic\nMessages.\n:::"
    )
    learner.get(f"{URL}?dialect=anthropic")
    mine, theirs = plain_text(learner.get(URL).text), plain_text(stranger.get(URL).text)
    assert (mine.count("tool_use_id"), mine.count("tool_call_id")) == (2, 0)
    assert (theirs.count("tool_use_id"), theirs.count("tool_call_id")) == (0, 2)
    assert ("Blocks." in mine, "Messages." in mine) == (True, False)
    assert ("Blocks." in theirs, "Messages." in theirs) == (False, True)


def test_a_figure_is_numbered_captioned_and_opens_in_the_playground(course, learner):
    course.add_scenario("round-trip")
    steps = "\n".join(f"{n}. Step\n   *number {n}*" for n in range(1, 9))
    course.lesson(f"::: sequence scenario=round-trip\nThe whole trip.\n\n{steps}\n:::")
    page = learner.get(f"{URL}?dialect=gemini").text
    caption = page[page.index("<figcaption") :]
    assert plain_text(caption).startswith("Figure 1.1 The whole trip. Open in the playground")
    assert 'href="/playground/scenarios/round-trip/?dialect=gemini"' in caption
    assert "Step\n<em>number 8</em>" in page


def test_notes_tables_signatures_and_the_field_guide_are_drawn(course, learner):
    course.lesson(
        "::: note vendor=Gemini as-of=2026-12\nIds are optional.\n:::\n"
        "::: dialects rows=stop\n:::\n::: signature name=has_tool_calling\n:::\n"
        "::: field-guide rules=unanswered-call\n:::"
    )
    text = plain_text(learner.get(f"{URL}?dialect=bedrock").text)
    assert "Gemini as of December 2026 Ids are optional." in text
    assert "finish_reason status stop_reason" in text
    assert "def has_tool_calling(message: BaseMessage) -> bool" in text
    assert text.index("Expected toolResult blocks") < text.index("No tool output found")
    assert RULES["unanswered-call"].fix in text


def test_the_field_guide_quotes_a_message_once_and_sets_code_as_code(course, learner):
    course.lesson("::: field-guide rules=unanswered-call,duplicate-call-id,strict-schema\n:::")
    html = learner.get(URL).text
    assert html.count("must be followed by tool messages") == 1
    assert "Set <code>additionalProperties</code> to false" in html


def test_snippets_name_the_server_that_the_reader_is_using(course, learner):
    course.lesson('```python\nurl = "http://127.0.0.1:8000/mock/v1"\n```')
    assert "http://localhost:9/mock/v1" in learner.get(URL, HTTP_HOST="localhost:9").text


def test_a_lesson_is_rendered_once_for_each_dialect(course, learner, stranger):
    course.lesson("Text.")
    with mock.patch.object(pages, "Renderer", wraps=pages.Renderer) as renderer:
        for reader in (learner, stranger):
            for dialect in ("gemini", "bedrock"):
                reader.get(f"{URL}?dialect={dialect}")
    assert renderer.call_count == 2


def test_a_mistake_shows_its_file_and_line_only_in_development(course, learner, settings):
    file = course.lesson("Text.\n[[spout]]")
    with pytest.raises(ContentError):
        learner.get(URL)
    settings.DEBUG = True
    response = learner.get(URL)
    assert response.status_code == 500
    assert f"{file}:9" in response.text


def test_in_development_an_edit_shows_on_reload(course, learner, settings):
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, "courseapp.hosting.middleware.reload_content"]
    file = course.lesson("Before.")
    assert "Before." in learner.get(URL).text
    file.write_text(file.read_text().replace("Before.", "After."))
    assert "After." in learner.get(URL).text


def test_the_glossary_links_a_term_to_its_passage(course, learner):
    course.lesson("## Spouts {#spouts}")
    term = "terms:\n  - {id: spout, term: spout, definition: It pours., see: kettles#spouts}"
    course.write("glossary.yaml", term)
    page = learner.get("/glossary/").text
    assert '<div id="spout">' in page
    assert f'<a href="{URL}#spouts">Lesson 1: Spouts</a>' in page


def test_the_reference_has_every_helper_and_every_rules_messages(learner):
    page = learner.get("/reference/").text
    text = plain_text(page)
    assert all(f'id="{name}"' in page for name in tool_calling.__all__)
    assert "first_tool_call_only: Literal[True]" in text
    assert "tool_call_args: dict[str, Any]" in text
    for rule in RULES.values():
        assert f'id="rule-{rule.id}"' in page
        for dialect in DIALECTS.values():
            for template in rule.templates(dialect):
                label = "verbatim" if template.verbatim else "our wording"
                words = re.sub(r"\{(\w+)\}", r"\1", template.text.replace("{next}", "n"))
                assert f"{label} {' '.join(words.split())}" in text


def test_the_first_reader_leaves_nothing_of_theirs_in_the_page(course, learner, stranger):
    course.lesson("Point it at `http://127.0.0.1:8000/mock/v1`.")
    learner.force_login(
        Account.objects.create_user("Ada"), site_settings.AUTHENTICATION_BACKENDS[-1]
    )
    learner.cookies["theme"] = "dark"
    first = learner.get(URL, HTTP_HOST="localhost:1").text
    second = stranger.get(URL, HTTP_HOST="localhost:2").text
    own = ["Signed in as Ada", 'data-theme="dark"', "http://localhost:1/mock/v1"]
    assert [text in first for text in own] == [True] * 3
    assert [text in second for text in own] == [False] * 3
    assert "http://localhost:2/mock/v1" in second


def test_a_lesson_with_no_lab_links_to_none(course, learner):
    course.lesson("Text.")
    assert "/labs/kettles/" not in learner.get(URL).text


def test_a_lesson_with_a_lab_links_to_it(learner):
    assert '<a class="card" href="/labs/round-trip/">' in learner.get("/lessons/round-trip/").text
