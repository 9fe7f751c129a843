import pytest

from courseapp.school.classes.discrimination import Unmeasured, discrimination


def results(wrong, right):
    """From how many of ten other questions each learner had right."""
    return [(False, n, 11) for n in wrong] + [(True, n + 1, 11) for n in right]


def test_it_is_the_point_biserial_with_the_question_itself_left_out():
    found = discrimination(results(wrong=[1, 2, 3, 4, 5], right=[6, 7, 8, 9, 10]))

    # (mean right - mean wrong) / deviation * sqrt(pq) = 5 / sqrt(8.25) * 0.5
    assert found.value == pytest.approx(0.8704, abs=1e-4)
    assert (found.low, found.high) == pytest.approx((0.532, 0.969), abs=1e-3)
    assert found.verdict == "separates"


def test_a_question_that_the_strong_miss_is_reversed():
    assert discrimination(results(wrong=[9] * 5, right=[2] * 5)).verdict == "reversed"


def test_a_fair_correlation_in_a_small_class_is_not_called():
    found = discrimination(results(wrong=[2, 4, 5, 6, 8], right=[4, 5, 7, 8, 9]))

    assert found.value > 0.3
    assert found.verdict == "inconclusive"


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        (results([1, 2, 3, 4], [6, 7, 8, 9, 10]), "too few learners"),
        ([(n % 2 == 0, 2, 5) for n in range(40)], "too few learners"),
        (results([1, 2], range(10)), "too few were wrong"),
        (results(range(10), []), "too few were right"),
        (results([7] * 5, [7] * 5), "all did equally well elsewhere"),
    ],
)
def test_it_says_why_it_gives_no_figure(given, reason):
    assert discrimination(given) == Unmeasured(reason)
