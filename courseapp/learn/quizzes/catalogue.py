"""The questions as written: each lesson's and field note's quiz.yaml, and the exam's pool."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from courseapp import paths
from courseapp.engine.content.cache import built_once
from courseapp.engine.content.explaining import Location, validation_faults
from courseapp.engine.content.files import Authored, ContentError, Document, Problem, read_yaml
from courseapp.learn.course.lessons import Lesson, load_texts
from courseapp.learn.quizzes.activities import Activity, Experiment, Prediction
from courseapp.learn.quizzes.kinds import KINDS
from courseapp.learn.quizzes.kinds.base import Id, Prose, Question


class _CheckpointEntry(Authored):
    id: Id
    title: Prose
    questions: tuple[dict[str, Any], ...] = Field(min_length=1)


class _QuizFile(Authored):
    checkpoints: tuple[_CheckpointEntry, ...] = ()
    predictions: tuple[Prediction, ...] = ()
    experiments: tuple[Experiment, ...] = ()


class _ExamFile(Authored):
    questions: tuple[dict[str, Any], ...] = ()


@dataclass(frozen=True)
class Origin:
    """Where something is written."""

    document: Document
    location: Location

    def problem(self, inner: Location, message: str) -> Problem:
        return self.document.problem((*self.location, *inner), message)


@dataclass(frozen=True, eq=False)
class Checkpoint:
    id: str
    title: str
    lesson: Lesson
    questions: tuple[Question, ...]
    origin: Origin

    @property
    def anchor(self) -> str:
        return f"checkpoint-{self.id}"

    @property
    def url(self) -> str:
        return f"{self.lesson.url}#{self.anchor}"


class Catalogue:
    """Every question, by id and by checkpoint. A scenario is played only when first shown."""

    def __init__(self) -> None:
        self.questions: dict[str, Question] = {}
        # By lesson slug and then id. They are not among the questions, so nothing scores them.
        self.activities: dict[str, dict[str, Activity]] = defaultdict(dict)
        self.origins: dict[str, Origin] = {}
        self.problems: list[Problem] = []
        # By lesson slug and then id, in reading order.
        self.checkpoints = {lesson.slug: self._read_checkpoints(lesson) for lesson in load_texts()}
        self.pool = tuple(self._read_pool(paths.LESSONS / "exam.yaml"))

    def lesson_questions(self, slug: str) -> list[Question]:
        return [
            question for point in self.checkpoints[slug].values() for question in point.questions
        ]

    def _read_checkpoints(self, lesson: Lesson) -> dict[str, Checkpoint]:
        found: dict[str, Checkpoint] = {}
        try:
            document = _read(lesson.folder / "quiz.yaml")
            quiz = document.validate(_QuizFile)
        except ContentError as error:
            self.problems += error.problems
            return found
        for key in ("predictions", "experiments"):
            for index, activity in enumerate(getattr(quiz, key)):
                if self._claim(activity.id, Origin(document, (key, index))):
                    self.activities[lesson.slug][activity.id] = activity
        for index, entry in enumerate(quiz.checkpoints):
            origin = Origin(document, ("checkpoints", index))
            if entry.id in found:
                self.problems.append(origin.problem(("id",), f"the id '{entry.id}' is used twice"))
            questions = tuple(self._read_questions(entry.questions, origin, lesson=lesson.slug))
            found[entry.id] = Checkpoint(entry.id, entry.title, lesson, questions, origin)
        return {id: found[id] for id in (*lesson.checkpoints, *found) if id in found}

    def _read_pool(self, file: Path) -> Iterator[Question]:
        try:
            document = _read(file)
            entries = document.validate(_ExamFile).questions
        except ContentError as error:
            self.problems += error.problems
        else:
            yield from self._read_questions(entries, Origin(document, ()))

    def _read_questions(
        self, entries: tuple[dict[str, Any], ...], parent: Origin, **defaults: str
    ) -> Iterator[Question]:
        for index, entry in enumerate(entries):
            origin = Origin(parent.document, (*parent.location, "questions", index))
            try:
                question = _question(defaults | entry, origin)
            except ContentError as error:
                self.problems += error.problems
                continue
            if self._claim(question.id, origin):
                self.questions[question.id] = question
                yield question

    def _claim(self, id: str, origin: Origin) -> bool:
        """Record where an id is written, and return False if it is already in use."""
        first = self.origins.setdefault(id, origin)
        if first is not origin:
            place = first.problem(("id",), "")
            message = f"the id '{id}' is already used at {place.file}:{place.line}"
            self.problems.append(origin.problem(("id",), message))
        return first is origin


@built_once
def catalogue() -> Catalogue:
    """Load the questions. Raises `ContentError` with every problem of shape."""
    loaded = Catalogue()
    if loaded.problems:
        raise ContentError(*loaded.problems)
    return loaded


def _read(file: Path) -> Document:
    return read_yaml(file) if file.exists() else Document(file, None)


def _question(fields: dict[str, Any], origin: Origin) -> Question:
    kind = KINDS.get(str(fields.pop("kind", "")))
    if kind is None:
        raise ContentError(origin.problem(("kind",), f"kind must be one of {', '.join(KINDS)}"))
    try:
        question = kind.model_validate(fields)
    except ValidationError as error:
        faults = list(validation_faults(error))
    else:
        faults = list(question.problems())
    if faults:
        raise ContentError(*(origin.problem(*fault) for fault in faults))
    return question
