"""Choices, orders and numbers."""

from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from courseapp.learn.quizzes.kinds.base import UnreadableAnswerError
from tests.learn.quizzes.course import edit, question

pytestmark = pytest.mark.usefixtures("sample_course")


def texts(verdict):
    return [note.text for note in verdict.notes]


def test_a_wrong_option_gets_its_own_explanation():
    verdict = question("memory").grade(("provider",))
    assert (verdict.correct, verdict.mistakes) == (False, ("provider",))
    assert texts(verdict) == ["The API keeps nothing."]


def test_an_option_written_as_no_stays_text():
    assert question("memory").describe("weights") == "no"


@pytest.mark.parametrize("answer", [(), ("provider", "transcript"), ("removed",)])
def test_single_choice_needs_exactly_one_option(answer):
    with pytest.raises(UnreadableAnswerError):
        question("memory").grade(answer)


@pytest.mark.parametrize(
    ("answer", "mistakes"),
    [
        (("execute", "validate"), ()),
        (("validate",), ("-execute",)),
        (("execute", "mint", "validate"), ("mint",)),
    ],
)
def test_multiple_choice_needs_the_exact_set(answer, mistakes):
    verdict = question("jobs").grade(answer)
    assert (verdict.correct, verdict.mistakes) == (not mistakes, mistakes)


def test_an_option_left_out_is_not_named_to_the_learner():
    assert "Run the tool" not in str(question("jobs").grade(("validate",)).notes)
    assert question("jobs").describe("-execute") == "Left out: Run the tool"


def test_options_are_shuffled_evenly_and_always_the_same_for_one_learner():
    memory = question("memory")
    first = Counter(memory.arrange(str(seed))[0] for seed in range(900))
    assert all(250 < count < 350 for count in first.values())
    assert memory.arrange("7") == memory.arrange("7")


def test_the_order_in_the_file_has_no_effect_on_the_order_shown(sample_course):
    before = [question("memory").arrange(str(seed)) for seed in range(20)]
    lines = (sample_course / "01-basics/quiz.yaml").read_text().splitlines(keepends=True)
    right = next(line for line in lines if "id: transcript" in line)
    edit(sample_course / "01-basics/quiz.yaml", right, "")
    edit(sample_course / "01-basics/quiz.yaml", "trains nothing.}\n", f"trains nothing.}}\n{right}")
    assert [question("memory").arrange(str(seed)) for seed in range(20)] == before


def test_items_are_never_shown_already_in_order():
    shown = {question("gates").arrange(str(seed)) for seed in range(300)}
    assert len(shown) == 5
    assert ("parse", "validate", "authorize") not in shown


def test_a_wrong_order_explains_the_first_item_that_is_too_early():
    verdict = question("gates").grade(("authorize=3", "parse=2", "validate=1"))
    assert verdict.mistakes == ("validate",)
    assert texts(verdict) == ["This comes too early. A schema cannot check a string."]


@pytest.mark.parametrize(
    "answer", [(), ("parse=1", "validate=2"), ("authorize=2", "parse=1", "validate=2")]
)
def test_an_order_with_a_gap_or_a_tie_is_unreadable(answer):
    with pytest.raises(UnreadableAnswerError):
        question("gates").grade(answer)


@pytest.mark.parametrize(
    "typed",
    [
        "42500",
        "42,500",
        "42 500",
        "42\u202f500",
        "42'500",
        " 42500.0 ",
        "42,500 Tokens",
        "42.5k",
        "42.500 K tokens",
        "４２５００",
    ],
)
def test_a_number_may_be_typed_as_people_write_it(typed):
    assert question("bill").grade((typed,)).correct


@pytest.mark.parametrize(
    "typed", ["42.500", "4,25,00", "42,5", "NaN", "1e999", "9" * 5000, "4 2", "\0", "²x", "-", "k"]
)
def test_a_doubtful_number_is_unreadable_and_not_wrong(typed):
    with pytest.raises(UnreadableAnswerError):
        question("bill").grade((typed,))


@pytest.mark.parametrize(("typed", "correct"), [("$0.13", True), (".12", True), ("0.131", False)])
def test_a_number_is_right_within_its_tolerance(typed, correct):
    assert question("price").grade((typed,)).correct is correct


def test_a_typical_wrong_number_is_explained():
    assert texts(question("bill").grade(("8 000",))) == ["That is the last request alone."]
    assert texts(question("bill").grade(("9",))) == ["That is too low."]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 10**15), st.sampled_from([",", " ", "_"]))
def test_grouping_never_changes_a_number(value, separator):
    grade = question("bill").grade
    assert grade((f"{value:,}".replace(",", separator),)) == grade((str(value),))
