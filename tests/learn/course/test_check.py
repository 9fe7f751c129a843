import pytest
from django.core.checks import run_checks
from django.core.management import call_command
from django.core.management.base import SystemCheckError

from courseapp.learn.course.lessons import load_lessons
from tests.learn.course.snippets import run_snippets


def test_a_sound_course_has_no_problems(course):
    course.lesson("See [[tool calls]], [the recap](#recap) and [this](/glossary/#tool-call).")
    assert course.problems() == []


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ("One.\nTwo [[tool cal]].", 9, "'tool cal' is not in glossary.yaml"),
        ("One.\n\nTwo {{result-ib}}.", 10, "did you mean 'result-id'?"),
        ("{{result-id@claude}}", 8, "there is no dialect 'claude'"),
        ("## No anchor", 8, "{#an-anchor}"),
        ("##Tight {#a}", 8, "{#an-anchor}"),
        ("Underlined\n=====", 9, "{#an-anchor}"),
        ("One.\n{{result id}}", 9, "'{{result' is neither"),
        ("A [[tool call] is", 8, "'[[tool' is neither"),
        ("## A {#a}\n\n## B {#a}", 10, "already has the anchor 'a'"),
        ("## A {{stop}} {#a}", 8, "name a dialect here"),
        ("One.\n[x](#nowhere)", 9, "there is no anchor 'nowhere'"),
        ("[x](/lessons/teapots/)", 8, "there is no lesson 'teapots'"),
        ("[x](/reference/#rule-orphan)", 8, "did you mean 'rule-orphan-result'?"),
        ("[x](/glossary/#kettle)", 8, "there is no anchor 'kettle'"),
        ("[x](/playground/scenarios/none/)", 8, "there is no scenario 'none'"),
        ("[x](glossary)", 8, "a path starts and ends with /"),
        ("::: note\nOpen.", 8, "never closed"),
        ("Text.\n:::", 9, "closes nothing"),
        ("::: nte\n:::", 8, "did you mean 'note'?"),
        ("::: note titel=x\n:::", 8, "did you mean 'title'?"),
        ("::: note title=two words\n:::", 8, "quote a value with spaces"),
        ('::: note title="open\n:::', 8, "quotation mark"),
        ("::: note as-of=December\n:::", 8, "such as 2026-12"),
        ("::: note\n## A {#a}\n:::", 8, "cannot hold the heading on line 9"),
        ("::: only dialects=gemini\n[[nope]]\n:::", 9, "glossary.yaml (in gemini)"),
        ("::: only\n:::", 8, "either dialects or except"),
        ("::: payload show=call\n:::", 8, "needs scenario"),
        ("::: payload scenario=none show=call\n:::", 8, "there is no scenario 'none'"),
        ("::: tabs title=Which\nText.\n:::", 8, "two to six payloads"),
        ("::: sequence\n:::", 8, "needs a scenario"),
        ("::: sequence scenario=none\n:::", 8, "there is no scenario 'none'"),
        ("::: cost scenario=none tool=x\n:::", 8, "there is no option 'tool'"),
        ("::: only dialects=gemini, bedrock\n:::", 8, "no space round = or in a list"),
        ("```Python\ny = (\n```", 9, "is not Python"),
        ("::: checkpoint\n:::", 8, "needs an id"),
        ("::: dialects table=call\n:::", 8, "did you mean 'calls'?"),
        ("::: field-guide rules=nope\n:::", 8, "there is no rule 'nope'"),
        ("::: signature name=has_tool_calling\nText.\n:::", 8, "takes no body"),
        ("```python\nx = 1\ny = (\n```", 10, "is not Python"),
        ("```py\nx = 1\n```", 8, "so that the tests run it"),
        ("```output\n1\n```", 8, "needs a python block before it"),
        ("```klingon\nx\n```", 8, "klingon"),
        ("```python\nx = 1", 8, "never closed"),
    ],
)
def test_a_mistake_in_a_lesson_is_named_once_with_its_line(course, body, line, message):
    course.lesson(body)
    [problem] = course.problems()
    assert problem[:2] == ("lesson.md", line)
    assert message in problem[2]


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "message"),
    [
        ("01-kettles/lesson.md", "slug: kettles", "slug: pots", 2, "match the folder"),
        ("01-kettles/lesson.md", "[tool call]", "[spout]", 6, "not in glossary.yaml"),
        ("01-kettles/lesson.md", "to boil", "to [[boil]]", 4, "not in glossary.yaml"),
        ("01-kettles/lesson.md", "{#recap}", "{#end}", 10, "must be {#recap}"),
        ("01-kettles/lesson.md", "slug: kettles", "slug: Kettles", 2, "lower-case letters"),
        ("01-kettles/lesson.md", "How to", "Tea: how to", 4, "quotes round text that holds ': '"),
        ("01-kettles/lesson.md", "How to", "`How` to", 4, "quotes round text that starts with `"),
        ("01-kettles/lesson.md", "[Boil water.]", "[Boil: water.]", 5, "must be text"),
        ("01-kettles/lesson.md", "[tool call]", "tool call", 6, "terms: must be a list"),
        ("01-kettles/lesson.md", "terms:", "term:", 6, "term: there is no such key; is it"),
        ("01-kettles/lesson.md", "summary:", "#", 2, "summary: is missing"),
        ("dialects.yaml", "label: POST to", "label: POST, to", 7, "text that holds a comma"),
        ("glossary.yaml", "also: [function call]", "see: kettles#no", 4, "no passage"),
        ("glossary.yaml", "function call", "tool result", 6, "already names another"),
        ("glossary.yaml", "[[tool result]]", "[[spout]]", 5, "not in glossary.yaml"),
        ("dialects.yaml", "{id: endpoint,", "{id: port,", 7, "needs a value in some provider"),
    ],
)
def test_a_mistake_in_yaml_is_named_with_its_line(course, name, old, new, line, message):
    course.lesson("Text.")
    course.write(name, (course.folder / name).read_text("utf-8").replace(old, new))
    [problem] = course.problems()
    assert problem[:2] == (name.rpartition("/")[2], line)
    assert message in problem[2]


def test_every_mistake_in_every_lesson_is_reported_together(course):
    course.lesson("[[one]] and\n[[two]]\n\n[[three]]")
    course.lesson("[x](#no)", folder="02-teapots")
    assert [line for _, line, _ in course.problems()] == [8, 9, 11, 8]


@pytest.mark.parametrize(
    ("folder", "message"), [("2-teapots", "two digits"), ("02-kettles", "earlier lesson")]
)
def test_a_lesson_that_no_reader_could_reach_is_reported(course, folder, message):
    text = course.lesson("Text.").read_text("utf-8")
    course.write(f"{folder}/lesson.md", text)
    [problem] = course.problems()
    assert message in problem[2]


@pytest.mark.parametrize("body", ["Text.", "::: payload scenario=stuck show=call\n:::"])
def test_a_scenario_that_cannot_be_played_is_reported_once_whether_used_or_not(course, body):
    course.lesson(body)
    script = "script:\n  - say: Is A7 in stock?\n  - review: accept\n"
    head = "title: T\nsummary: S\nlesson: kettles\ntry: [a]\nnotice: [b]\n"
    course.write("scenarios/stuck.yaml", head + script)
    assert [problem[:2] for problem in course.problems()] == [("stuck.yaml", 8)]


def test_only_the_check_command_looks_at_content(course):
    file = course.lesson("[[spout]]")
    assert run_checks(tags=["content"]) == []
    for flags in ([], ["--deploy"]):
        with pytest.raises(SystemCheckError) as raised:
            call_command("check", *flags)
        assert f"{file}:8: 'spout' is not in glossary.yaml" in str(raised.value)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    ],
)
def test_a_lesson_reads_the_same_however_it_was_saved(course, save):
    file = course.lesson("Café.\n\n::: note\nA\n:::\n\n```python\nx = 1\n```")
    expected = load_lessons()[0].blocks
    course.write("01-kettles/lesson.md", save(file.read_text("utf-8")))
    assert load_lessons()[0].blocks == expected


@pytest.mark.parametrize(
    ("second", "complaint"),
    [
        ("```python\nprint(x)\n```\n```output\n2\n```", "lesson.md:14: the snippet printed"),
        ("```python\njson.dumps(x)\n```", 'lesson.md", line 12'),
    ],
)
def test_the_snippet_runner_fails_on_wrong_output_or_an_error(course, second, complaint):
    file = course.lesson(f"```python\nx = 1\n```\n{second}")
    with pytest.raises(AssertionError, match=complaint):
        run_snippets(load_lessons()[0].blocks, file, server_url="")


def test_checking_needs_no_collected_static_files(course, settings, tmp_path):
    settings.STATIC_ROOT = tmp_path / "static"
    settings.STORAGES = {"staticfiles": {"BACKEND": "courseapp.hosting.static.Storage"}}
    course.lesson("Text.")
    assert course.problems() == []
