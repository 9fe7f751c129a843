"""A small course of the tests' own, and a learner's moves in it."""

import json
import shutil
from pathlib import Path

from django.urls import reverse

from courseapp import paths
from courseapp.engine.content.cache import forget
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.models import Sitting

HTMX = {"HX-Request": "true"}
PAIR, TRIO, WIRE = "lesson.basics.pair", "lesson.basics.trio", "lesson.payloads.wire"


def write_sample(folder):
    shutil.copytree(
        paths.LESSONS,
        folder,
        ignore=shutil.ignore_patterns("0*", "glossary.yaml", "symptoms.yaml", "frameworks"),
    )
    shutil.copytree(Path(__file__).parent / "sample", folder, dirs_exist_ok=True)
    pool = [
        {
            "id": f"{lesson}-{number}",
            "kind": "number",
            "lesson": lesson,
            "passage": "recap",
            "prompt": f"Type {number}.",
            "answer": number,
            "hint": "Copy it.",
            "explanation": "It was copied.",
        }
        for lesson, count in (("basics", 12), ("payloads", 8))
        for number in range(1, count + 1)
    ]
    (folder / "exam.yaml").write_text(json.dumps({"questions": pool}, indent=1))


def edit(file, old, new):
    """As an author would, between two requests."""
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new, 1))
    forget()


def question(id):
    return catalogue().questions[id]


def form(answers, *, dialect="", seen=None):
    """Form data for answers by question id. A lone string is a one-item answer.

    `seen` holds the answers that the page was opened with.
    """
    data = {}
    for id in {*answers, *(seen or ())}:
        shown = question(id).in_dialect(dialect)
        data[shown.field] = shown.posted(_answer(answers.get(id, ())))
        data[f"{shown.field}-dialect"] = shown.dialect_id
        data[f"{shown.field}-seen"] = shown.fingerprint(_answer((seen or {}).get(id, ())))
    return data


def _answer(given):
    return (given,) if isinstance(given, str) else given


def submit(client, sheet, answers, *, headers=HTMX, dialect="", seen=None, **extra):
    url = reverse("quizzes:answer", args=[sheet])
    return client.post(url, form(answers, dialect=dialect, seen=seen) | extra, headers=headers)


def save_draft(client, sheet, answers, *, dialect="", seen=None, **extra):
    """One request for each question, as a page makes them. Returns the last reply."""
    url, data = reverse("quizzes:draft", args=[sheet]), form(answers, dialect=dialect, seen=seen)
    return [client.post(url, data | extra | {"question": question(id).field}) for id in answers][-1]


def pass_lessons(client):
    for slug, checkpoints in catalogue().checkpoints.items():
        for checkpoint in checkpoints.values():
            answers = {question.id: question.solution() for question in checkpoint.questions}
            submit(client, f"lesson.{slug}.{checkpoint.id}", answers)


def start_exam(client):
    return Sitting.objects.get(token=client.post("/exam/").url.split("/")[-2])


def exam_answers(sitting, right=12):
    ids = sitting.questions.split()
    return {id: question(id).solution() if index < right else "0" for index, id in enumerate(ids)}


def sit_exam(client, right=12):
    sitting = start_exam(client)
    submit(client, f"exam.{sitting.token}", exam_answers(sitting, right))
    sitting.refresh_from_db()
    return sitting
