"""An author who copies the examples in the docs gets a lesson that passes `check`."""

import re
from pathlib import Path
from textwrap import indent

from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.checks import check_questions
from courseapp.learn.quizzes.kinds import KINDS
from tests.learn.course.conftest import REAL_LESSONS

DOCS = Path(__file__).resolve().parents[3] / "docs/contributing"


def examples(page, language):
    text = (DOCS / page).read_text("utf-8")
    return [body for _, body in re.findall(rf"^(`+){language}\n(.*?)^\1$", text, re.S | re.M)]


def test_the_examples_make_a_sound_lesson_with_a_question_of_every_kind(course):
    lesson, *directives = examples("authoring.md", "markdown")
    quiz, _exam, *questions = examples("questions.md", "yaml")
    course.write("06-my-lesson/lesson.md", "\n".join([lesson, *directives]))
    quiz = quiz.removesuffix("      - id: ...\n") + indent("".join(questions), " " * 6)
    course.write("06-my-lesson/quiz.yaml", quiz + "".join(examples("authoring.md", "yaml")))
    for name in ("round-trip", "swapped-ids", "wrong-id"):
        course.add_scenario(name)

    assert course.problems() == []
    assert check_questions() == []
    written = catalogue().questions
    assert {type(question) for question in written.values()} == set(KINDS.values())
    in_use = "".join(file.read_text("utf-8") for file in REAL_LESSONS.rglob("*.yaml"))
    assert [id for id in written if f"id: {id}\n" in in_use] == []
