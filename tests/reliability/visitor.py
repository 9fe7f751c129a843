"""A learner on a live server, and a question that can be answered wrongly for ever."""

import json
import sqlite3
from contextlib import closing
from functools import cache

import httpx
import psycopg
from django.urls import reverse

from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.kinds.number import Number
from courseapp.learn.quizzes.sheets import checkpoint_sheet


@cache
def number_question():
    return next(
        (checkpoint_sheet(checkpoint), question)
        for checkpoints in catalogue().checkpoints.values()
        for checkpoint in checkpoints.values()
        for question in checkpoint.questions
        if isinstance(question, Number)
    )


class Visitor(httpx.Client):
    def __init__(self, server):
        super().__init__(base_url=server.url, timeout=120, trust_env=False, verify=False)

    def __enter__(self):
        super().__enter__()
        self.get(reverse("accounts:home")).raise_for_status()
        return self

    def submit(self, url, fields=None, **options):
        return self.post(
            url,
            data={**(fields or {}), "csrfmiddlewaretoken": self.cookies["csrftoken"]},
            **options,
        )

    def answer(self, number):
        """Each new wrong number is a new attempt. The same one again is a resend."""
        sheet, question = number_question()
        return self.submit(sheet.action, {question.field: number}, headers={"HX-Request": "true"})


def stored_answers(server):
    """Each attempt's learner and number, read behind the server's back."""
    url = server.env.get("DATABASE_URL")
    database = psycopg.connect(url) if url else sqlite3.connect(server.data_dir / "course.sqlite3")
    with closing(database):
        if not url:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        rows = database.execute("SELECT learner_id, answer FROM quizzes_attempt ORDER BY id")
        return [(learner, int(json.loads(answer)[0])) for learner, answer in rows]
