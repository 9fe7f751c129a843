"""Predictions and experiments: what a reader does between checkpoints, for no score."""

import json
import re
from difflib import unified_diff
from typing import ClassVar

from django.http import QueryDict
from pydantic import Field

from courseapp.engine.content.cache import built_once
from courseapp.engine.content.files import Authored
from courseapp.engine.content.names import look_up
from courseapp.engine.mock.api.captures import capture
from courseapp.engine.wire import rules
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.learn.course.markup import plain_text
from courseapp.learn.course.rendering import Slot
from courseapp.learn.quizzes.kinds.base import Answer, Id, Prose, digest, phrase
from courseapp.learn.quizzes.kinds.choice import Option, Single
from courseapp.learn.quizzes.models import Attempt
from courseapp.web.learners.models import Learner
from courseapp.web.ui.code import render_code

# As many as a run draws. With the length of a line, this bounds the cost of checking a run.
MAX_CHECKED_REQUESTS = 25
MAX_CHECKED_LINE = 500


class _Remembered(Authored):
    source: ClassVar[Attempt.Source]

    id: Id

    def attempt(self, learner: Learner, answer: Answer) -> Attempt:
        return Attempt(
            learner=learner,
            question=self.id,
            source=self.source,
            answer=json.dumps(answer),
            correct=not isinstance(self, Prediction) or answer == self.solution(),
            token=digest(learner.key, self.id),
        )


class _Outcome(Option):
    # A pattern that the revealed text would match if this option were the right one.
    shows: re.Pattern[str]


class Prediction(Single, _Remembered):
    source = Attempt.Source.PREDICTION

    passage: str = ""
    options: tuple[_Outcome, ...] = Field(min_length=2)

    def answer_in(self, form: QueryDict) -> Answer | None:
        """Return the chosen option, no option for a skip, or None if the form has neither."""
        return () if "skip" in form else self.read([form.get(self.field, "")]) or None

    def verify(self, slot: Slot, dialect: Dialect) -> None:
        """Raise `ValueError` unless what is revealed agrees with the key and no other option."""
        for _, text in self.texts():
            phrase(text)
        shown = plain_text(slot.html)
        fitting = tuple(option.id for option in self.options if option.shows.search(shown))
        if len(fitting) != 1 or fitting != self.solution():
            raise ValueError(
                f"in {dialect.id} it must show its one right option, but shows {fitting}"
            )


class _Edit(Authored):
    # The text to replace, in which `...` stands for any part of a line. Without it, `new` is added.
    old: str = ""
    new: str


class Experiment(_Remembered):
    source = Attempt.Source.EXPERIMENT

    hint: Prose
    showed: Prose
    solution: tuple[_Edit, ...] = Field(min_length=1)
    # Patterns that some printed line must match, that none may, and that some request must.
    prints: tuple[re.Pattern[str], ...] = ()
    never_prints: tuple[re.Pattern[str], ...] = ()
    sends: tuple[re.Pattern[str], ...] = ()
    # The id of a rule that some request must break. Only such a run may end in an error.
    breaks: str = ""

    def answer_in(self, form: QueryDict) -> Answer | None:
        """Return an empty answer if the run that the form describes did it, and otherwise None."""
        lines = [line[:MAX_CHECKED_LINE] for line in form.get("output", "").splitlines()]
        sent = [*zip(form.getlist("path"), form.getlist("body"), strict=False)]
        sent = sent[-MAX_CHECKED_REQUESTS:]
        is_done = (
            all(any(map(pattern.search, lines)) for pattern in self.prints)
            and not any(any(map(pattern.search, lines)) for pattern in self.never_prints)
            and all(any(pattern.search(body) for _, body in sent) for pattern in self.sends)
            and (any(map(self._is_broken_by, sent)) if self.breaks else form.get("ended") == "well")
        )
        return () if is_done else None

    def solve(self, source: str) -> str:
        """Apply the solution to a snippet. Raises `ValueError` if it does not fit."""
        for edit in self.solution:
            pattern = ".*".join(map(re.escape, edit.old.split("..."))) if edit.old else r"\Z"
            if not (found := re.search(pattern, source)):
                raise ValueError(f"the snippet above the experiment has no {edit.old!r}")
            new = edit.new if edit.old else f"\n{edit.new.rstrip()}"
            source = source[: found.start()] + new + source[found.end() :]
        return source

    @built_once
    def render_diff(self, source: str) -> str:
        _, _, *lines = unified_diff(source.split("\n"), self.solve(source).split("\n"), n=1)
        hunks = [" ..." if line.startswith("@@") else line for line in lines[1:]]
        return render_code("\n".join(hunks), "diff", title="The change")

    def verify(self, slot: Slot, dialect: Dialect) -> None:
        """Raise `ValueError` for bad Markdown, a bad check or a solution that does not fit."""
        phrase(f"{self.hint} {self.showed}")
        if self.breaks:
            look_up(self.breaks, RULES, "rule")
        elif not (self.prints or self.sends):
            raise ValueError("an experiment needs something to check: prints, sends or breaks")
        self.solve(slot.snippet.source_in(dialect.id) if slot.snippet else "")

    def _is_broken_by(self, sent: tuple[str, str]) -> bool:
        path, body = sent
        seen = capture(path.removeprefix("/mock"), body.encode(), 400, b"")
        findings = rules.check(request, seen.api) if (request := seen.read_request()) else []
        return any(finding.rule == self.breaks for finding in findings)


Activity = Prediction | Experiment
