import pytest
from django.core.checks import run_checks

from courseapp.engine.content.cache import forget
from courseapp.engine.content.checking import checking_content
from courseapp.learn.quizzes.checks import check_questions
from tests.learn.quizzes.course import edit, question

BASICS, PAYLOADS = "01-basics/quiz.yaml", "02-payloads/quiz.yaml"


def test_sound_content_passes(sample_course):
    assert check_questions() == []


@pytest.mark.parametrize(
    ("file", "old", "new", "line", "message"),
    [
        (BASICS, "kind: single", "kind: essay", 6, "kind must be one of"),
        (BASICS, "passage: cost", "passage: gone", 15, "has no heading {#gone}"),
        (BASICS, "right: true, ", "", 9, "needs an option with `right: true`"),
        (BASICS, "At the provider,", "At the provider, right: true,", 9, "more than one right"),
        (BASICS, ", why: The API keeps nothing.", "", 11, "why: is missing"),
        (BASICS, "id: provider", "id: transcript", 11, "'transcript' is used twice"),
        (BASICS, "id: bill", "id: memory", 13, "is already used at"),
        (BASICS, "id: bill", "id: Bill!", 13, "lower-case letters"),
        (BASICS, "unit: tokens", "units: tokens", 18, "no such key"),
        (BASICS, "answer: 42500", "answer: NaN", 17, "finite"),
        (BASICS, "value: 8000", "value: 42500", 20, "would be graded right"),
        (BASICS, "The API keeps nothing.", '"See [[widget]]."', 11, "not in glossary.yaml"),
        (BASICS, "title: A pair", "title: [", 5, "not valid YAML"),
        (BASICS, ", dialect: anthropic", "", 53, "needs a dialect"),
        (BASICS, "show: usage", "show: mood", 53, "mood"),
        (PAYLOADS, "scenario: swapped-ids", "scenario: nope", 5, "no scenario 'nope'"),
        (PAYLOADS, "dialect: anthropic", "dialect: klingon", 17, "dialect must be one of"),
        (PAYLOADS, "request: 2", "request: 9", 5, "makes only 2 requests"),
        (PAYLOADS, "rule: orphan-result", "rule: strict-schema", 13, "no such fault"),
        (PAYLOADS, "scenario: round-trip", "scenario: swapped-ids", 22, "own answer is graded"),
        ("exam.yaml", '"lesson": "basics"', '"lesson": "nope"', 6, "slug of a lesson"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(sample_course, file, old, new, line, message):
    edit(sample_course / file, old, new)
    [error] = check_questions()
    assert error.msg.startswith(f"{sample_course / file}:{line}: ")
    assert message in error.msg


def test_a_scenario_that_cannot_be_played_is_reported_once(sample_course):
    scenario = sample_course / "scenarios" / "swapped-ids.yaml"
    edit(scenario, "before_request: 2", "before_request: 1")
    with checking_content():
        errors = run_checks(tags=["content"])
    [fault] = (error.msg for error in errors if error.id == "course.E001")
    assert fault.startswith(f"{scenario}:")
    assert sum(fault in error.msg for error in errors) == 1


def test_a_checkpoint_must_be_both_written_and_placed(sample_course):
    edit(sample_course / BASICS, "id: pair", "id: couple")
    with checking_content():
        errors = run_checks(tags=["content"])
    placed, written = (error.msg for error in errors if error.id == "quizzes.E001")
    assert placed.endswith("lesson.md:12: quiz.yaml has no checkpoint 'pair'")
    assert "quiz.yaml:2: lesson.md must place this once" in written


def test_a_bom_and_crlf_make_no_difference(sample_course):
    before = question("memory").model_dump()
    file = sample_course / BASICS
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    forget()
    assert question("memory").model_dump() == before
