"""The section "In your framework": choosing, searching, and an author's mistakes."""

import pytest

from courseapp.learn.course.frameworks import load_entries
from courseapp.learn.course.search import search
from courseapp.practice.traffic.snippets import FRAMEWORKS
from courseapp.web.ui.choices import FRAMEWORK_LABELS

pytestmark = pytest.mark.django_db
LESSON = "/lessons/the-loop-in-production/"
ENTRY = "## Boiling {#kettles}\n\nIt boils by default.\n"


def test_each_of_the_five_lessons_has_an_entry_for_each_framework():
    assert [list(entries) for entries in load_entries().values()][:5] == [[*FRAMEWORK_LABELS]] * 5


def test_only_the_chosen_entry_is_sent_and_the_choice_is_remembered(client):
    first = client.get(LESSON)
    assert ("recursion_limit" in first.text, "limit_turns" in first.text) == (True, False)
    assert "framework" not in first.cookies

    client.get("/lessons/round-trip/?framework=strands&dialect=gemini")
    page = client.get(f"{LESSON}?framework=unknown").text
    assert ("ModelCallLimitMiddleware" in page, "limit_turns" in page) == (False, True)
    assert client.cookies["dialect"].value == "gemini"


def test_an_unknown_framework_in_the_cookie_gives_the_first(client):
    client.cookies["framework"] = "gone"
    assert "ModelCallLimitMiddleware" in client.get(LESSON).text


def test_htmx_gets_the_entry_alone_pointed_at_this_site(client):
    headers = {"HX-Request": "true", "HX-Target": "framework-entry"}
    response = client.get(f"{LESSON}?framework=vercel", headers=headers)
    assert response.text.strip().startswith('<div id="framework-entry"')
    assert "http://testserver/mock/v1" in response.text
    assert response.cookies["framework"].value == "vercel"


def test_the_traffic_page_shares_the_choice(client):
    assert set(FRAMEWORK_LABELS) <= set(FRAMEWORKS)
    client.post("/traffic/start/")
    client.get(f"{LESSON}?framework=vercel")
    assert client.get("/traffic/").context["snippet_name"] == "vercel"

    for program in ("strands", "litellm", "anthropic"):
        assert client.get(f"/traffic/?with={program}").context["snippet_name"] == program
    assert "limit_turns" in client.get(LESSON).text


@pytest.mark.parametrize(
    ("query", "slug", "framework"),
    [
        ("HumanInTheLoopMiddleware", "your-runtime", "langchain"),
        ("langgraph recursion limit", "the-loop-in-production", "langchain"),
        ("max_turns", "the-loop-in-production", "openai-agents"),
        ("pydantic ai message history", "round-trip", "pydantic-ai"),
        ("strands tool choice", "declaring-tools", "strands"),
        ("generateText returns empty text", "round-trip", "vercel"),
    ],
)
def test_a_search_hit_opens_its_framework(query, slug, framework):
    urls = [hit.page.url for hit in search(query, limit=3).hits]
    assert f"/lessons/{slug}/?framework={framework}#in-your-framework" in urls


def test_a_lesson_with_no_entries_has_no_such_section(course, client):
    course.lesson("Text.")
    course.lesson("Text.", folder="02-teapots")
    course.add_scenario("round-trip")
    course.write("frameworks/strands.md", ENTRY)

    assert course.problems() == []
    assert "It boils by default." in client.get("/lessons/kettles/?framework=vercel").text
    assert "In your framework" not in client.get("/lessons/teapots/").text
    for path in ("/", "/progress/"):
        assert "teapots/#in-your-framework" not in client.get(path).text
    assert "kettles/#in-your-framework" in client.get("/").text


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("\n## Boiling {#kettle}", 2, "the slug of a lesson"),
        (ENTRY + ENTRY, 4, "no entry above"),
        (f"```python\nif\n```\n{ENTRY}", 2, "is not Python"),
        (f"{ENTRY}A [[samovar]].", 4, "not in glossary.yaml"),
        (f"{ENTRY}See [this](#nowhere).", 4, "leads nowhere"),
        (f"{ENTRY}```output\n3\n```", 4, "before it"),
    ],
)
def test_a_mistake_in_an_entry_names_its_file_and_line(course, text, line, message):
    course.lesson("Text.")
    course.write("frameworks/strands.md", text)

    (problem,) = course.problems()
    assert problem[:2] == ("strands.md", line)
    assert message in problem[2]
