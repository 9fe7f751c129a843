"""How each question fared, at the first try."""

from collections import Counter
from dataclasses import dataclass

from django.utils.functional import cached_property
from django.utils.safestring import SafeString

from courseapp.learn.course.lessons import Lesson, find_lesson
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.kinds.base import Question, paragraphs, phrase
from courseapp.school.classes.discrimination import Discrimination, Unmeasured, discrimination
from courseapp.school.classes.members import Member, percent

# Below this a rate is mostly luck, so the question is listed after the others.
MIN_ANSWERS_TO_RANK = 5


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
        return sum(self.question.id in member.right_at_first_try for member in self.members)

    @property
    def percent(self) -> int | None:
        return percent(self.right, self.answered)

    @property
    def is_ranked(self) -> bool:
        return self.answered >= MIN_ANSWERS_TO_RANK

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
        titles = (section.title for section in sections if section.anchor == self.question.passage)
        return next(titles, "The passage").replace("`", "")

    @cached_property
    def mistakes(self) -> list[tuple[SafeString, int]]:
        """Return each wrong choice in words, with how many made it, the commonest first."""
        firsts = (member.first_tries[self.question.id] for member in self.members)
        made = Counter(
            (first.dialect, id) for first in firsts for id in set(first.mistakes.split())
        )
        counts: Counter[str] = Counter()
        for (dialect, mistake), count in made.items():
            counts[self.question.in_dialect(dialect).describe(mistake)] += count
        ranked = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
        return [(phrase(words), count) for words, count in ranked]

    @cached_property
    def discrimination(self) -> Discrimination | Unmeasured:
        return discrimination(
            (
                self.question.id in member.right_at_first_try,
                len(member.right_at_first_try),
                len(member.first_tries),
            )
            for member in self.members
        )


def items_of(members: list[Member]) -> list[Item]:
    """Return every question that someone has answered, weakest first."""
    items = (
        Item(question, [member for member in members if id in member.first_tries])
        for id, question in catalogue().questions.items()
    )
    return sorted(
        (item for item in items if item.answered),
        key=lambda item: (not item.is_ranked, item.right / item.answered, -item.answered),
    )
