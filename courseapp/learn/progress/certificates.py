"""Issuing a certificate, and the name that goes on it."""

import unicodedata
from collections import Counter

from django import forms
from django.db import transaction

from courseapp.learn.course.lessons import load_lessons
from courseapp.learn.progress.models import Certificate
from courseapp.learn.progress.path import exercises_of
from courseapp.learn.quizzes.models import Sitting
from courseapp.learn.quizzes.scores import best_sitting
from courseapp.web.learners.models import Achievement, Learner

# These reverse the text that follows them. The joiners that some scripts need are allowed.
_DIRECTION_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


class NameForm(forms.Form):
    name = forms.CharField(
        label="Your name, as it should appear",
        max_length=100,
        widget=forms.TextInput({"autocomplete": "name"}),
        help_text="Anyone you give the link to will see it. You can change it later.",
        error_messages={"required": "Type the name to put on the certificate."},
    )

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        if not any(map(str.isalnum, name)) or any(map(_is_control, name)):
            raise forms.ValidationError("A name needs a letter, and no control characters.")
        return name


def own_certificate(learner: Learner | None) -> Certificate | None:
    return learner.certificates.order_by("issued_at", "pk").first() if learner else None


def with_best_mark(certificate: Certificate) -> Certificate:
    """The certificate, unsaved, showing any better pass that its holder has earned here since."""
    passes = Sitting.objects.filter(learner=certificate.learner_id, passed=True, imported=False)
    best = best_sitting(passes)
    if best and best.right * certificate.exam_total > certificate.exam_right * best.total:
        certificate.exam_right, certificate.exam_total = best.right, best.total
    return certificate


def exercises_done(learner_id: int) -> list[tuple[str, int, int]]:
    """For labs and for challenges: the name, how many were done on this site, and of how many."""
    rows = Achievement.objects.filter(learner=learner_id, imported=False)
    earned = set(rows.values_list("kind", "slug"))
    offered = {
        (exercise.kind, exercise.slug)
        for lesson in load_lessons()
        for exercise in exercises_of(lesson)
    }
    done, totals = (Counter(kind for kind, _ in keys) for keys in (offered & earned, offered))
    return [(kind.label, done[kind], totals[kind]) for kind in Achievement.Kind if totals[kind]]


def keep_best_marks(learner: Learner) -> None:
    """Store each certificate's best mark, before a reset erases the sittings that show it."""
    for certificate in learner.certificates.all():
        with_best_mark(certificate).save(update_fields=["exam_right", "exam_total"])


@transaction.atomic
def issue(learner: Learner, name: str, exam: Sitting) -> None:
    # The lock makes a double click issue one certificate.
    Learner.objects.select_for_update().get(pk=learner.pk)
    if not learner.certificates.exists():
        learner.certificates.create(name=name, exam_right=exam.right, exam_total=exam.total)


def _is_control(character: str) -> bool:
    return (
        unicodedata.category(character) == "Cc"
        or unicodedata.bidirectional(character) in _DIRECTION_CONTROLS
    )
