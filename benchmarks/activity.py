"""What learners do, and how often."""

import random
from collections.abc import Iterator

from django.urls import reverse

from benchmarks.client import Request
from benchmarks.population import open_checkpoints
from benchmarks.visitors import Visitor, model_call
from courseapp.course.lessons import load_lessons


def actions(learner: Visitor, dice: random.Random) -> Iterator[Request]:
    checkpoints = open_checkpoints()
    while True:
        lesson = dice.choice(load_lessons())
        place = {"place": dice.choice(lesson.sections).anchor}
        turn = {"move": "say", "prompt": "Is B2 in stock?", "nonce": dice.random()}
        weighted = (
            (25, learner.get(lesson.url)),
            (25, learner.post(reverse("progress:reading", args=[lesson.slug]), place)),
            (20, learner.answer(dice.choice(checkpoints))),
            (15, model_call("/mock/v1/chat/completions", dice.randrange(10**9))),
            (5, learner.get("/")),
            (5, learner.get("/progress/")),
            (5, learner.post(reverse("playground:scenario", args=["round-trip"]), turn)),
        )
        weights, requests = zip(*weighted, strict=True)
        yield dice.choices(requests, weights)[0]
