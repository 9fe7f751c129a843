"""The file that carries progress from one site to another. Every later release must read it."""

import json
from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal, Self, TypeVar

from django.utils import timezone
from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    FailFast,
    Field,
    StrictBool,
    ValidationError,
    model_validator,
)

from courseapp.engine.content.encoding import EncodingError, decode
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.findings import format_path
from courseapp.learn.quizzes.kinds.base import MAX_ANSWER_LENGTH, is_too_long
from courseapp.learn.quizzes.models import Attempt
from courseapp.practice.runner.models import KEY_PATTERN, MAX_SOURCE_LENGTH
from courseapp.web.learners.models import Achievement

FORMAT = "function-calling-deep-dive/progress"
VERSION = 3
# The export of a full quota takes less than 1.5 times the quota.
MAX_BYTES = 32 * 1024 * 1024
_MAX_MISTAKES, _MAX_MISTAKE_LENGTH = 30, 100


class ProgressFileError(ValueError):
    """A file that cannot be imported. The message is for the learner."""


def _written_out(value: object) -> object:
    # Pydantic would read a number, or a string of digits, as seconds since 1970.
    if isinstance(value, datetime) or (isinstance(value, str) and value[4:5] == "-"):
        return value
    raise ValueError("should be a time such as 2026-01-31T09:30:00Z")


def _plausible(moment: datetime) -> datetime:
    if not datetime(2000, 1, 1, tzinfo=UTC) < moment < timezone.now() + timedelta(days=2):
        raise ValueError("is in the future or the distant past")
    return moment.astimezone(UTC)


Moment = Annotated[AwareDatetime, BeforeValidator(_written_out), AfterValidator(_plausible)]
Count = Annotated[int, Field(strict=True, ge=0, le=1000)]
_ID = r"[^\s\x00]"
QuestionId = Annotated[str, Field(pattern=f"^{_ID}+$", max_length=64)]
Slug = Annotated[str, Field(pattern=f"^{_ID}+$", max_length=100)]
Anchor = Annotated[str, Field(pattern=f"^{_ID}*$", max_length=100)]
_Row = TypeVar("_Row")
# Otherwise a long list of damaged rows would take gigabytes of error messages.
Rows = Annotated[list[_Row], FailFast()]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid")


class SavedAttempt(_Part):
    question: QuestionId
    source: Attempt.Source
    answer: Rows[str] = Field(max_length=1000)
    correct: StrictBool
    mistakes: Rows[Annotated[str, Field(pattern=f"^{_ID}+$")]]
    created_at: Moment
    # Version 1 has none.
    dialect: Annotated[str, Field(pattern=f"^{_ID}*$", max_length=64)] = ""

    def shorten(self) -> bool:
        """Cut it to what could be submitted here, and say whether its answer had to be cut.

        Version 1 was exported with no such limit, so a file that exceeds it is not refused.
        """
        self.mistakes = [text[:_MAX_MISTAKE_LENGTH] for text in self.mistakes[:_MAX_MISTAKES]]
        if not is_too_long(tuple(self.answer)):
            return False
        self.answer = [self.answer[0].strip()[:MAX_ANSWER_LENGTH]]
        return True


class SavedExam(_Part):
    questions: Rows[QuestionId] = Field(max_length=1000)
    started_at: Moment
    finished_at: Moment
    right: Count
    total: Count
    passed: StrictBool
    attempts: Rows[SavedAttempt]

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if self.right > self.total:
            raise ValueError("has more right answers than questions")
        return self


class SavedReading(_Part):
    lesson: Slug
    place: Anchor
    furthest: Anchor
    finished: StrictBool
    updated_at: Moment


class SavedAchievement(_Part):
    kind: Achievement.Kind
    slug: Slug
    earned_at: Moment


class SavedDrill(_Part):
    level: Annotated[str, Field(pattern=f"^{_ID}+$", max_length=16)]
    dialect: Annotated[str, Field(pattern=f"^{_ID}+$", max_length=32)]
    seed: Annotated[int, Field(strict=True, ge=0, lt=2**31)]
    kind: QuestionId
    named: QuestionId
    place: Anchor
    correct: StrictBool
    created_at: Moment


class SavedCode(_Part):
    key: Annotated[str, Field(pattern=f"^{KEY_PATTERN}$")]
    source: str = Field(max_length=MAX_SOURCE_LENGTH)
    saved_at: Moment


class ProgressFile(_Part):
    format: Literal["function-calling-deep-dive/progress"]
    version: Literal[1, 2, 3]
    # Those outside exams. An exam holds its own.
    attempts: Rows[SavedAttempt]
    exams: Rows[SavedExam]
    reading: Rows[SavedReading]
    achievements: Rows[SavedAchievement]
    # Version 1 has none.
    drills: Rows[SavedDrill] = []
    # Versions 1 and 2 have none.
    code: Rows[SavedCode] = []

    @property
    def every_attempt(self) -> list[SavedAttempt]:
        return [*self.attempts, *(saved for exam in self.exams for saved in exam.attempts)]


def read(raw: bytes) -> ProgressFile:
    data = _load(raw)
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ProgressFileError("That is not a progress file exported from this course.")
    if isinstance(version := data.get("version"), int) and version > VERSION:
        raise ProgressFileError(
            "That file is from a newer release of the course than this site runs."
        )
    try:
        return ProgressFile.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        problem = first["msg"].removeprefix("Value error, ")
        if first["type"] == "string_pattern_mismatch":
            problem = "should be an id, with no spaces"
        place = format_path(first["loc"])[:200]
        raise ProgressFileError(f"That file is damaged at {place}: {problem}.") from None


def _load(raw: bytes) -> Any:
    if len(raw) > MAX_BYTES:
        raise ProgressFileError(f"That file is over the limit of {MAX_BYTES >> 20} MB.")
    try:
        text = decode(raw)
    except EncodingError as error:
        raise ProgressFileError(f"{error} Use the file as it was exported.") from None
    if not text.strip():
        raise ProgressFileError("That file is empty.")
    try:
        data = jsontext.load(text)
    except jsontext.JSONTextError as error:
        raise ProgressFileError(f"That file is cut short or is not JSON: {error}.") from None
    json.loads(text, object_pairs_hook=_refuse_repeated_keys)
    return data


def _refuse_repeated_keys(pairs: list[tuple[str, Any]]) -> None:
    """Refuse an object in which a later value would silently replace an earlier one."""
    if len(dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ProgressFileError(f'That file is damaged: an object has the key "{key:.100}" twice.')
