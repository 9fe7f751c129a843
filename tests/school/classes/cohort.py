"""An instructor, and classes whose learners answer the real course."""

import csv
import json
import math
import random
import secrets
from datetime import timedelta
from io import StringIO

from django.core.management import call_command
from django.utils import timezone

from courseapp.learn.course.lessons import load_lessons
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.kinds.base import UnreadableAnswerError
from courseapp.learn.quizzes.models import Attempt
from courseapp.school.classes.members import load_members
from courseapp.school.classes.models import Classroom
from courseapp.web.learners.models import Learner
from tests.school.accounts.people import sign_up

NAMES = """Amara Okafor, Émile Durand, 李明, Søren Holm, Priya Raman, Tomás Núñez, Hannah Weiss,
Yuki Tanaka, Олена Коваль, Marcus Bell, ليلى حداد, Chloé Martin, Dev Patel, Ingrid Berg,
Kwame Mensah, Nguyễn Thị Lan, Oscar Reyes, Fatima Zahra, Ben Carter, Zoë Adams, Ravi Kumar,
Maja Kowalczyk, Liam O'Brien, Sara Cohen, Jin-woo Park, Elif Yılmaz, Noah Fischer, Grace Liu,
Maximiliane von Hohenberg-Castellanos, Ana Silva""".replace("\n", " ").split(", ")


def become_instructor(browser, name="Grace"):
    sign_up(browser, name)
    call_command("instructor", name, stdout=StringIO())
    return browser


def make_class(instructor, name="Spring cohort"):
    url = instructor.post("/classes/", {"name": name}).url
    return Classroom.objects.get(token=url.split("/")[-2])


def join(browser, classroom, name="Ada", **fields):
    fields = {"name": name, "work": "mine", **fields}
    return browser.post(f"/classes/join/{classroom.join_token}/", fields)


def enrol(classroom, name, **fields):
    learner = Learner.objects.create(key=secrets.token_hex(32))
    classroom.memberships.create(learner=learner, name=name, **{"shares_marks": True} | fields)
    return learner


def members_of(classroom):
    return load_members(classroom.memberships.order_by("pk"))


def table(response, delimiter=","):
    text = StringIO(response.content.decode("utf-8-sig"), newline="")
    return list(csv.reader(text, delimiter=delimiter))


def attempt(learner, question, correct, **fields):
    """Unsaved."""
    usual = {"source": "checkpoint", "answer": json.dumps(["x"]), "token": secrets.token_hex(8)}
    return Attempt(learner=learner, question=question.id, correct=correct, **usual | fields)


def fill(classroom, size, seed=0):
    """Learners of varied ability and stamina, on questions of varied difficulty."""
    dice = random.Random(seed)
    hardness = {id: dice.gauss(-0.6, 1) for id in catalogue().questions}
    for number in range(size):
        learner = enrol(classroom, NAMES[number % len(NAMES)], student_id=f"{number + 1:06}")
        _study(learner, number % 9 == 4, hardness, dice)


def _study(learner, imports, hardness, dice):
    ability, attempts = dice.gauss(0, 1.2), []
    when = timezone.now() - timedelta(days=dice.expovariate(1 / 7))

    def answer(question, **fields):
        right = dice.random() < 1 / (1 + math.exp(hardness[question.id] - ability))
        mistakes = "" if right else _mistakes(question, dice)
        fields = {"mistakes": mistakes, "created_at": when, **fields}
        attempts.append(attempt(learner, question, right, **fields))
        return right

    def lessons():
        for lesson in load_lessons():
            stamp = {"imported": imports and lesson.number == 1}
            anchor = lesson.sections[1].anchor
            learner.readings.create(lesson=lesson.slug, furthest=anchor, updated_at=when, **stamp)
            for checkpoint in catalogue().checkpoints[lesson.slug].values():
                if dice.random() < 0.045:
                    return False
                for question in checkpoint.questions:
                    if not answer(question, **stamp) and dice.random() < 0.8:
                        attempts.append(attempt(learner, question, True, created_at=when, **stamp))
            if dice.random() < 0.5:
                learner.achievements.create(kind="lab", slug=lesson.slug, earned_at=when, **stamp)
        return True

    if lessons():
        drawn = dice.sample(catalogue().pool, 12)
        exam = learner.sittings.create(token="t", started_at=when, finished_at=when, total=12)
        exam.right = sum(answer(question, source="exam", sitting=exam) for question in drawn)
        exam.passed = exam.right >= 10
        exam.save()
    Attempt.objects.bulk_create(attempts)


def _mistakes(question, dice):
    offered = list(question.offered()) if hasattr(question, "offered") else ["1"]
    wrong = [option for option in offered if option not in question.solution()] or offered
    try:
        return " ".join(question.grade((dice.choice([wrong[0], *wrong]),)).mistakes)
    except UnreadableAnswerError:
        return ""
