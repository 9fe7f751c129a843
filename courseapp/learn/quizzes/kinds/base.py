"""What every kind of question can do: be laid out, read from a form, and graded."""

import hashlib
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import unescape
from textwrap import shorten
from typing import Annotated, Any, ClassVar, Self

from django.utils.html import strip_tags
from django.utils.safestring import SafeString
from pydantic import Field

from courseapp.engine.content.cache import built_once
from courseapp.engine.content.explaining import Location
from courseapp.engine.content.files import Authored
from courseapp.engine.content.names import Slug
from courseapp.learn.course.lessons import find_text
from courseapp.learn.course.markup import render_inline, render_markdown

Id = Annotated[Slug, Field(max_length=64)]
Prose = Annotated[str, Field(min_length=1)]
# Option ids, `id=value` pairs or one typed text. This is what is stored, so it names no position.
Answer = tuple[str, ...]
# In characters, whether it is submitted, drafted or imported. The longest needed is under 1,000.
MAX_ANSWER_LENGTH = 10_000
TOO_LONG = (
    f"That is over {MAX_ANSWER_LENGTH:,} characters, so it is not saved. The answer is far shorter."
)

# For authored text only: a learner's text must neither be Markdown nor fill these caches.
paragraphs = built_once(render_markdown)
phrase = built_once(render_inline)


class UnreadableAnswerError(Exception):
    """The answer is empty or cannot be understood, which costs no try. Says what to do."""


@dataclass(frozen=True)
class Note:
    """A remark on one part of an answer. Plain strings are escaped when shown."""

    text: str
    about: str = ""
    right: bool = False


@dataclass(frozen=True)
class Grade:
    correct: bool
    notes: tuple[Note, ...] = ()
    # Stable ids for reports; `Question.describe` puts each into words.
    mistakes: tuple[str, ...] = ()


class Question(Authored):
    template: ClassVar[str]
    instruction: ClassVar[str]

    id: Id
    lesson: str = ""
    passage: str
    prompt: Prose
    explanation: str = ""
    hint: str = ""
    show: dict[str, str] = {}

    # By identity, so that a question is a cheap cache key.
    def __hash__(self) -> int:
        return id(self)

    def __eq__(self, other: object) -> bool:
        return self is other

    @cached_property
    def field(self) -> str:
        """Return the name of its form fields, which hides the id because that could be a clue."""
        return f"q{self.handle('')}"

    @cached_property
    def passage_url(self) -> str:
        text = find_text(self.lesson)
        return f"{text.url if text else ''}#{self.passage}"

    @cached_property
    def summary(self) -> str:
        """Return the start of its prompt as plain text, for a list of questions."""
        return shorten(plain(paragraphs(self.prompt)), 160, placeholder="…")

    @property
    def dialect_id(self) -> str:
        """Return the dialect of the payload that it is answered on, if it has one."""
        return ""

    def in_dialect(self, dialect_id: str) -> Self:
        """Return the question in that dialect, or as written if it has no such form."""
        return self

    def prose(self, text: str) -> SafeString:
        """Render a hint or an explanation as HTML."""
        return paragraphs(text)

    def fingerprint(self, answer: Answer) -> str:
        """Return a short name for an answer in this dialect. A blank one has none."""
        return digest(self.dialect_id, answer)[:10] if answer else ""

    def handle(self, value: str) -> str:
        """Return the opaque name that stands for a stored value in the page."""
        return digest(self.id, value)[:10]

    def arrange(self, seed: str) -> tuple[str, ...]:
        """Return the ids in the order in which this learner always sees them."""
        return ()

    def describe(self, mistake: str) -> str:
        """Put one of a grade's mistakes into words, as Markdown."""
        return mistake

    def worked_answer(self) -> str:
        """Render an answer for a stuck learner, unless feedback already narrows the choice."""
        return ""

    def problems(self) -> Iterator[tuple[Location, str]]:
        """Yield what the author got wrong, beyond what the fields' types say."""
        yield from ()

    def texts(self) -> Iterator[tuple[Location, str]]:
        """Yield all of its Markdown."""
        yield from _texts(self.model_dump(), ())

    @abstractmethod
    def read(self, posted: Sequence[str]) -> Answer:
        """Return the answer in a form's values, however incomplete."""

    @abstractmethod
    def posted(self, answer: Answer) -> list[str]:
        """Return the form values that stand for an answer: the reverse of `read`."""

    @abstractmethod
    def grade(self, answer: Answer) -> Grade:
        """Grade an answer. Raises `UnreadableAnswerError`."""

    @abstractmethod
    def solution(self) -> Answer:
        """Return a right answer."""

    @abstractmethod
    def controls(self, arrangement: tuple[str, ...], answer: Answer) -> dict[str, Any]:
        """Return the context of its template."""


class Picked(Question):
    """Answered by picking from values that the page offers."""

    @abstractmethod
    def offered(self) -> Iterable[str]: ...

    @cached_property
    def _by_handle(self) -> dict[str, str]:
        return {self.handle(value): value for value in self.offered()}

    def read(self, posted: Sequence[str]) -> Answer:
        return tuple(
            sorted({self._by_handle[value] for value in posted if value in self._by_handle})
        )

    def posted(self, answer: Answer) -> list[str]:
        return [self.handle(value) for value in answer]

    def choice(self, value: str, label: str | SafeString, answer: Answer) -> dict[str, Any]:
        return {"value": self.handle(value), "label": label, "chosen": value in answer}

    def shuffled(self, ids: Iterable[str], seed: str) -> tuple[str, ...]:
        """Sort the ids by a hash, which neither the file's order nor a new option disturbs."""
        return tuple(sorted(ids, key=lambda item_id: digest(seed, self.id, item_id)))


class Typed(Question):
    """Answered with one text."""

    def read(self, posted: Sequence[str]) -> Answer:
        text = posted[0].replace("\r\n", "\n") if posted else ""
        return (text,) if text.strip() else ()

    def posted(self, answer: Answer) -> list[str]:
        return list(answer)

    def typed(self, answer: Answer, if_blank: str) -> str:
        """Return the text to grade. Raises `UnreadableAnswerError` if it is blank or too long."""
        if not answer:
            raise UnreadableAnswerError(if_blank)
        if is_too_long(answer):
            raise UnreadableAnswerError(TOO_LONG)
        return answer[0]


def is_too_long(answer: Answer) -> bool:
    return sum(map(len, answer)) > MAX_ANSWER_LENGTH


def digest(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=16).hexdigest()


def plain(html: str) -> str:
    return unescape(strip_tags(html))


def pairs(answer: Answer) -> dict[str, str]:
    return {key: value for key, _, value in (entry.partition("=") for entry in answer)}


def repeated_ids(key: str, ids: Sequence[str]) -> Iterator[tuple[Location, str]]:
    for index, item_id in enumerate(ids):
        if item_id in ids[:index]:
            yield (key, index, "id"), f"the id '{item_id}' is used twice"


def _texts(value: Any, location: Location) -> Iterator[tuple[Location, str]]:
    if isinstance(value, dict | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(item, (*location, key))
    elif location[-1] in ("prompt", "explanation", "hint", "text", "why"):
        yield location, value
