"""The challenges and the lab that follow each lesson."""

from dataclasses import dataclass

from django.urls import reverse

from courseapp.engine.content.cache import built_once
from courseapp.engine.runtime.scenarios import load_scenarios
from courseapp.learn.course.lessons import Lesson
from courseapp.practice.labs.content import load_labs
from courseapp.practice.labs.scripts import SCRIPTS
from courseapp.web.learners.models import Achievement


@dataclass(frozen=True)
class Exercise:
    kind: Achievement.Kind
    slug: str
    title: str
    summary: str
    url: str


@built_once
def exercises_of(lesson: Lesson) -> tuple[Exercise, ...]:
    exercises = []
    for name, scenario in load_scenarios().items():
        if scenario.goals and scenario.lesson == lesson.slug:
            url = reverse("playground:scenario", args=[name])
            kind = Achievement.Kind.CHALLENGE
            exercises.append(Exercise(kind, name, scenario.title, scenario.summary, url))
    if lesson.slug in SCRIPTS:
        lab, url = load_labs()[lesson.slug], reverse("labs:lab", args=[lesson.slug])
        exercises.append(Exercise(Achievement.Kind.LAB, lab.slug, lab.title, lab.summary, url))
    return tuple(exercises)
