"""The requests that a stored learner's browser and program make."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import urlencode

from django.conf import settings
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from benchmarks.client import Request
from courseapp.learn.quizzes.catalogue import Checkpoint, catalogue
from courseapp.learn.quizzes.kinds.base import Question
from courseapp.learn.quizzes.sheets import Sheet, checkpoint_sheet
from courseapp.web.learners.identity import COOKIE

Kind = TypeVar("Kind", bound=Question)
_CSRF = "c" * 32
_AS_LETTERS = str.maketrans("0123456789", "aeioulmnrs")
TOOL = {
    "name": "get_weather",
    "description": "Get the current weather in a city",
    "parameters": {
        "type": "object",
        "properties": {
            "city": {"type": "string"},
            "unit": {"type": "string", "enum": ["celsius", "fahrenheit"]},
        },
        "required": ["city"],
    },
}


def token(number: int) -> str:
    return f"{number:043d}"


@dataclass(frozen=True)
class Visitor:
    number: int
    session: str = ""

    def get(self, path: str) -> Request:
        return Request(path, self._headers())

    def post(self, path: str, fields: Mapping[str, object]) -> Request:
        headers = self._headers() | {
            "Content-Type": "application/x-www-form-urlencoded",
            "HX-Request": "true",
            "HX-Target": "workbench",
        }
        form = urlencode({"csrfmiddlewaretoken": _CSRF, **fields}, doseq=True)
        return Request(path, headers, form.encode())

    def upload(self, path: str, fields: Mapping[str, object]) -> Request:
        """Post a multipart form, in which a paste is no larger than it was typed."""
        headers = self.post(path, {}).headers | {"Content-Type": MULTIPART_CONTENT}
        form = encode_multipart(BOUNDARY, {"csrfmiddlewaretoken": _CSRF, **fields})
        return Request(path, headers, form)

    def answer(self, checkpoint: Checkpoint) -> Request:
        """Answer every question of the checkpoint correctly."""
        fields = {
            question.field: question.posted(question.solution())
            for question in checkpoint.questions
        }
        return self.post(checkpoint_sheet(checkpoint).action, fields)

    def _headers(self) -> dict[str, str]:
        cookies = f"{COOKIE}={token(self.number)}; {settings.CSRF_COOKIE_NAME}={_CSRF}"
        if self.session:
            cookies += f"; {settings.SESSION_COOKIE_NAME}={self.session}"
        return {"Cookie": cookies, "Accept-Encoding": "gzip, deflate, br"}


def open_question(kind: type[Kind]) -> tuple[Sheet, Kind]:
    """Return a question of this kind from late in the course, where none is yet passed."""
    return next(
        (checkpoint_sheet(checkpoint), question)
        for checkpoints in reversed(catalogue().checkpoints.values())
        for checkpoint in checkpoints.values()
        for question in checkpoint.questions
        if isinstance(question, kind)
    )


def model_call(path: str, number: int = 0, *, key: str = "dummy", **fields: object) -> Request:
    """Return a Chat request that should get one tool call. Each number is another town."""
    town = str(number).translate(_AS_LETTERS)
    question = f"What is the weather in B{town}ton?"
    body = {
        "model": "mock",
        "messages": [{"role": "user", "content": question}],
        "tools": [{"type": "function", "function": TOOL}],
        **fields,
    }
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {key}"}
    return Request(path, headers, json.dumps(body).encode())
