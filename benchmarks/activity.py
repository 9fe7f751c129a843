"""What learners do, and how often."""

import random

from django.urls import reverse

from benchmarks.client import Request
from benchmarks.population import open_checkpoints
from benchmarks.visitors import Visitor, model_call
from courseapp.learn.course.lessons import load_lessons

_PERCENT = {"read": 25, "scroll": 25, "answer": 20, "call": 15, "look": 10, "play": 5}


def next_action(learner: Visitor, dice: random.Random) -> Request:
    lesson = dice.choice(load_lessons())
    match dice.choices(list(_PERCENT), list(_PERCENT.values()))[0]:
        case "read":
            return learner.get(lesson.url)
        case "scroll":
            place = {"place": dice.choice(lesson.sections).anchor}
            return learner.post(reverse("progress:reading", args=[lesson.slug]), place)
        case "answer":
            return learner.answer(dice.choice(open_checkpoints()))
        case "call":
            return model_call("/mock/v1/chat/completions", dice.randrange(10**9))
        case "look":
            return learner.get(dice.choice(("/", "/progress/")))
        case _:
            turn = {"move": "say", "prompt": "Is B2 in stock?", "nonce": dice.random()}
            return learner.post(reverse("playground:scenario", args=["round-trip"]), turn)
