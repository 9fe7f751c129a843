"""The scenarios as they are offered: by lesson, and as challenges."""

from dataclasses import dataclass

from courseapp.engine.runtime.scenarios import Scenario, load_scenarios
from courseapp.learn.course.lessons import Lesson, load_lessons
from courseapp.web.learners.achievements import earned
from courseapp.web.learners.models import Achievement, Learner

_FIRST_TO_TRY = ("parallel-calls", "swapped-ids", "refund-review", "streamed-call")


@dataclass(frozen=True)
class Challenge:
    name: str
    scenario: Scenario
    is_solved: bool
    is_imported: bool


def lesson_for(slug: str) -> Lesson | None:
    return next((lesson for lesson in load_lessons() if lesson.slug == slug), None)


def starters() -> dict[str, Scenario]:
    scenarios = load_scenarios()
    return {name: scenarios[name] for name in _FIRST_TO_TRY if name in scenarios}


def by_lesson() -> list[tuple[Lesson, dict[str, Scenario]]]:
    plain = [(name, each) for name, each in load_scenarios().items() if not each.goals]
    return [
        (lesson, {name: each for name, each in plain if each.lesson == lesson.slug})
        for lesson in load_lessons()
    ]


def challenges(learner: Learner | None) -> list[Challenge]:
    solved = earned(learner, Achievement.Kind.CHALLENGE)
    numbers = {lesson.slug: lesson.number for lesson in load_lessons()}
    found = [
        Challenge(name, scenario, name in solved, name in solved.imported)
        for name, scenario in load_scenarios().items()
        if scenario.goals
    ]
    return sorted(found, key=lambda challenge: numbers.get(challenge.scenario.lesson, 0))
