"""What must hold for the lessons and the reference that ship."""

import io

import pytest
from django.core.management import call_command

from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.learn.course.field_guide import Entry
from courseapp.learn.course.helpers_api import load_helpers
from courseapp.learn.course.lessons import find_lesson, lesson_folders, load_lessons
from courseapp.web.figures import FIGURES
from tests.learn.course.snippets import run_snippets
from tests.learn.course.test_activities import words_read

every_lesson = pytest.mark.parametrize("slug", [folder.name[3:] for folder in lesson_folders()])


def test_the_lessons_keep_their_addresses_and_order():
    assert [lesson.url for lesson in load_lessons()[:5]] == [
        "/lessons/round-trip/",
        "/lessons/declaring-tools/",
        "/lessons/reading-the-reply/",
        "/lessons/your-runtime/",
        "/lessons/the-loop-in-production/",
    ]


def test_check_finds_no_mistake():
    output = io.StringIO()
    call_command("check", tags=["content"], stdout=output)
    assert "no issues" in output.getvalue()


@every_lesson
def test_a_lesson_is_of_full_length_and_illustrated(slug):
    lesson = find_lesson(slug)
    assert 1500 <= words_read(lesson) <= 2500
    assert sum(directive.name in FIGURES for directive in lesson.directives) >= 2
    assert lesson.terms


@every_lesson
def test_a_lessons_snippets_run_and_print_what_it_says(slug, server):
    lesson = find_lesson(slug)
    run_snippets(lesson.blocks, lesson.file, server.url)


@pytest.mark.parametrize("name", load_helpers())
def test_each_helpers_example_runs_on_its_own(name):
    helper = load_helpers()[name]
    run_snippets(helper.example(), helper.example_file, server_url="")


def test_every_rule_names_a_passage_that_exists():
    assert [rule.id for rule in RULES.values() if Entry(rule).passage is None] == []


@every_lesson
def test_a_lesson_costs_a_returning_learner_at_most_six_queries(
    slug, learner, django_assert_max_num_queries
):
    url = find_lesson(slug).url
    learner.get(url)
    assert learner.post(f"/progress/lessons/{slug}/reading/", {"place": "recap"}).status_code < 400
    with django_assert_max_num_queries(6):
        page = learner.get(url)
    assert page.text.count('id="checkpoint-') >= len(find_lesson(slug).checkpoints)
