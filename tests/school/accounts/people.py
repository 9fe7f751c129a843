"""Browsers that sign up, and learners who own one of every kind of row."""

import hashlib
import secrets

from django.utils import timezone

from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.school.accounts.ownership import RULES, rows_of
from courseapp.web.learners.identity import COOKIE
from courseapp.web.learners.models import Learner

PASSWORD = "tide table lantern"


def sign_up(browser, name="Ada", email="", password=PASSWORD, work="mine"):
    fields = {"username": name, "email": email, "password": password, "work": work}
    return browser.post("/account/sign-up/", fields)


def sign_in(browser, name="Ada", password=PASSWORD, url="/account/sign-in/", work="mine", **extra):
    return browser.post(url, {"username": name, "password": password, "work": work}, **extra)


def who(browser):
    """The learner that the site takes this browser for."""
    return browser.get("/account/").context["learner"]


def signed_in_as(browser):
    account = browser.get("/account/").context["account"]
    return account and account.username


def start_anonymously(browser):
    token = browser.cookies[COOKIE] = secrets.token_urlsafe(32)
    return Learner.objects.create(key=hashlib.sha256(token.encode()).hexdigest())


def give_one_of_everything(learner):
    exam = learner.sittings.create(
        token=secrets.token_hex(8),
        questions="exam-one exam-two",
        finished_at=timezone.now(),
        right=1,
        total=2,
    )
    for question, source, sitting in [("first", "checkpoint", None), ("exam-one", "exam", exam)]:
        learner.attempts.create(
            question=question,
            source=source,
            sitting=sitting,
            answer='["caf\\u00e9 \\u0000"]',
            correct=bool(sitting),
            mistakes="" if sitting else "a b",
            token=secrets.token_hex(8),
        )
    learner.drafts.create(sheet="lesson.round-trip.one", question="first", answer="[]", revision=1)
    learner.code_drafts.create(key="lab:round-trip:python", source="print('café')\n", revision=1)
    learner.readings.create(lesson="round-trip", place="here", furthest="there")
    learner.achievements.create(kind="lab", slug="round-trip")
    learner.memberships.create(classroom=learner.classrooms.create(name="Spring"), name="Ada")
    learner.kept_first_tries.create(
        question=next(iter(catalogue().questions)), correct=False, created_at=timezone.now()
    )
    learner.kept_credits.create(source="first", right=1, earned_at=timezone.now())
    learner.co_instructing.create(classroom=learner.classrooms.get())
    learner.certificates.create(name="Ada", exam_right=12, exam_total=12)
    learner.runs.create(title="Is A7 in stock?").events.create(position=0, data="{}")
    learner.lab_endpoints.create(lab="round-trip").exchanges.create(streamed=False, status=200)
    learner.traffic_endpoints.create().exchanges.create(
        dialect="gemini", streamed=False, status=200
    )
    learner.real_model_calls.create()
    drill = {"level": "short", "dialect": "gemini", "kind": "sound", "named": "sound"}
    learner.drill_attempts.create(**drill, seed=learner.pk, correct=True)
    return learner


def counts(learner):
    return {model.__name__: rows_of(learner, model).count() for model in RULES}
