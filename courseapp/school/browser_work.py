"""Work that a browser did without an account. On a shared computer it may be somebody else's."""

from typing import Any

from django import forms
from django.template.defaultfilters import pluralize

from courseapp.web.learners import stored_rows
from courseapp.web.learners.models import Learner


def describe_work(learner: Learner | None) -> list[str]:
    """Return phrases by which its owner would know the work, or none if there is no work."""
    if learner is None:
        return []
    counts = {
        "answer": learner.attempts.count(),
        "unsent answer": learner.drafts.exclude(answer__in=["", "[]"]).count(),
        "edited program": learner.code_drafts.exclude(source="").count(),
        "playground run": learner.runs.count(),
    }
    lessons = learner.readings.count()
    phrases = [
        *(
            f"a place in {membership.classroom.name} as {membership.name}"
            for membership in learner.memberships.select_related("classroom")[:3]
        ),
        *(f"a certificate for {issued.name}" for issued in learner.certificates.all()[:1]),
        *(f"{count:,} {noun}{pluralize(count)}" for noun, count in counts.items() if count),
        *([f"reading in {lessons} lesson{pluralize(lessons)}"] if lessons else []),
    ]
    if not phrases and stored_rows.measure(learner):
        return ["some practice"]
    return phrases


class AsksWhoseWork(forms.BaseForm):
    """Ask whose the browser's anonymous work is, if it holds any."""

    if_mine = "Yes, add it to my account"
    if_other = "No, leave it here for whoever did it"

    def __init__(self, *args: Any, anonymous: Learner | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if work := describe_work(anonymous):
            self.fields["work"] = forms.ChoiceField(
                label="Is the work in this browser yours?",
                help_text=f"Done here without an account: {', '.join(work)}.",
                choices=[("mine", self.if_mine), ("other", self.if_other)],
                widget=forms.RadioSelect,
                error_messages={"required": "Choose one. Added work cannot be taken out again."},
            )

    @property
    def claims_work(self) -> bool:
        """Say whether the browser's learner is the sender. One with no work always is."""
        return self.cleaned_data.get("work") != "other"
