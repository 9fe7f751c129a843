"""Work that a browser did without an account. On a shared computer it may be somebody else's."""

from typing import Any

from django import forms
from django.template.defaultfilters import pluralize

from courseapp.school.accounts.ownership import RULES, rows_of
from courseapp.web.learners.models import Learner


def describe_work(learner: Learner | None) -> list[str]:
    """Phrases by which its owner would know it. Empty if there is no work."""
    if learner is None:
        return []
    counts = {
        "answer": learner.attempts.count(),
        "unsent answer": learner.drafts.exclude(answer__in=["", "[]"]).count(),
        "playground run": learner.runs.count(),
    }
    lessons = learner.readings.count()
    phrases = [
        *(
            f"a place in {each.classroom.name} as {each.name}"
            for each in learner.memberships.select_related("classroom")[:3]
        ),
        *(f"a certificate for {each.name}" for each in learner.certificates.all()[:1]),
        *(f"{count:,} {noun}{pluralize(count)}" for noun, count in counts.items() if count),
        *([f"reading in {lessons} lesson{pluralize(lessons)}"] if lessons else []),
    ]
    if not phrases and any(rows_of(learner, model).exists() for model in RULES):
        return ["some practice"]
    return phrases


class AsksWhoseWork(forms.BaseForm):
    """For a form that signs in. If the browser holds work, it also asks whose that is."""

    def __init__(self, *args: Any, anonymous: Learner | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if work := describe_work(anonymous):
            self.fields["work"] = forms.ChoiceField(
                label="Is the work in this browser yours?",
                help_text=f"Done here without an account: {', '.join(work)}.",
                choices=[
                    ("mine", "Yes, add it to my account"),
                    ("other", "No, leave it here for whoever did it"),
                ],
                widget=forms.RadioSelect,
                error_messages={"required": "Choose one. Added work cannot be taken out again."},
            )

    @property
    def claims_work(self) -> bool:
        """Whether the browser's learner is to join the account. One with no work always does."""
        return self.cleaned_data.get("work") != "other"
