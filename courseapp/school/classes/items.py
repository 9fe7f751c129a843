"""How each question fared, at the first try."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from django.utils.safestring import SafeString

from courseapp.learn.course.lessons import Lesson, find_lesson
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.kinds.base import Question, paragraphs, phrase
from courseapp.school.classes.discrimination import Discrimination, Unmeasured, discrimination
from courseapp.school.classes.roster import Member, percent

# Below this a rate is mostly luck, so the question is listed after the others.
FEWEST_TO_RANK = 5


@dataclass(frozen=True)
class Item:
    question: Question
    # Those whose first try at it was made on this site.
    members: list[Member]

    @property
    def answered(self) -> int:
        return len(self.members)

    @cached_property
    def right(self) -> int:
        return sum(each.marks[self.question.id] for each in self.members)

    @property
    def percent(self) -> int | None:
        return percent(self.right, self.answered)

    @property
    def is_ranked(self) -> bool:
        return self.answered >= FEWEST_TO_RANK

    @property
    def prompt(self) -> SafeString:
        return paragraphs(self.question.prompt)

    @property
    def lesson(self) -> Lesson | None:
        return find_lesson(self.question.lesson)

    @property
    def in_exam(self) -> bool:
        return self.question in catalogue().pool

    @property
    def passage_title(self) -> str:
        sections = self.lesson.sections if self.lesson else ()
        titles = (each.title for each in sections if each.anchor == self.question.passage)
        return next(titles, "The passage").replace("`", "")

    @cached_property
    def mistakes(self) -> list[tuple[SafeString, int]]:
        """Each wrong choice in words, with how many made it, the commonest first."""
        firsts = (each.first_tries[self.question.id] for each in self.members)
        counts = Counter(
            self.question.in_dialect(first.dialect).describe(mistake)
            for first in firsts
            for mistake in set(first.mistakes.split())
        )
        ranked = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
        return [(phrase(words), count) for words, count in ranked]

    @cached_property
    def discrimination(self) -> Discrimination | Unmeasured:
        return discrimination(
            (each.marks[self.question.id], sum(each.marks.values()), len(each.marks))
            for each in self.members
        )


def items_of(members: list[Member]) -> list[Item]:
    """Every question that someone has answered, weakest first."""
    items = (
        Item(question, [each for each in members if id in each.marks])
        for id, question in catalogue().questions.items()
        # A field note's questions are the learner's own business.
        if find_lesson(question.lesson)
    )
    return sorted(
        (item for item in items if item.answered),
        key=lambda item: (not item.is_ranked, item.right / item.answered, -item.answered),
    )
