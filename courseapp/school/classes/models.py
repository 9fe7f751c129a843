import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone

from courseapp.web.learners.models import Learner


def new_token() -> str:
    return secrets.token_hex(10)


class Classroom(models.Model):
    # Its instructor.
    learner = models.ForeignKey(Learner, models.CASCADE, related_name="classrooms")
    name = models.CharField(max_length=100)
    # Names the class in addresses and opens nothing. The join token is the secret.
    token = models.CharField(max_length=32, unique=True, default=new_token)
    join_token = models.CharField(max_length=32, unique=True, default=new_token)
    created_at = models.DateTimeField(default=timezone.now)
    requires_id = models.BooleanField(default=False, db_default=False)
    requires_account = models.BooleanField(default=False, db_default=False)
    # The keys of the tasks that count. Null stands for the lessons and the exam.
    counted = models.JSONField(null=True, blank=True)
    # ISO dates, by lesson slug or "exam". Work is on time until that day ends in `time_zone`.
    due_dates = models.JSONField(default=dict, db_default={}, blank=True)
    time_zone = models.CharField(max_length=64, default="UTC", db_default="UTC")
    # The percentage of a task's points up to which late work can raise its mark.
    late_cap = models.PositiveSmallIntegerField(default=100, db_default=100)

    def __str__(self) -> str:
        return f"class {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("classes:overview", args=[self.token])

    @property
    def instructor_names(self) -> list[str]:
        added = Learner.objects.filter(co_instructing__classroom=self).order_by("co_instructing")
        first = Learner.objects.filter(pk=self.learner_id)
        return [
            name
            for rows in (first, added)
            for name in rows.values_list("account__username", flat=True)
            if name
        ]


class CoInstructor(models.Model):
    """An account that a class's instructor has added to help run it."""

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="co_instructing")
    classroom = models.ForeignKey(
        Classroom, models.CASCADE, related_name="co_instructors", db_index=False
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["classroom", "learner"], name="added_once")]

    def __str__(self) -> str:
        return f"co-instructor {self.pk}"


class Membership(models.Model):
    """A learner's consent to be seen in one class. It holds no results of its own."""

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="memberships")
    classroom = models.ForeignKey(
        Classroom, models.CASCADE, related_name="memberships", db_index=False
    )
    name = models.CharField(max_length=100)
    # Typed by the learner and checked by nobody, so it finds no row and need not be unique.
    student_id = models.CharField(max_length=64, blank=True, db_default="")
    # Whether an instructor has set the name and the id. The learner cannot change what is set.
    is_corrected = models.BooleanField(default=False, db_default=False)
    # Whether they have accepted the list that adds marks, tries, dates and further instructors.
    shares_marks = models.BooleanField(default=False, db_default=False)
    extra_days = models.PositiveSmallIntegerField(default=0, db_default=0)
    joined_at = models.DateTimeField(default=timezone.now)
    # A reset is an activity, and erases the rows that would show the others.
    reset_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["classroom", "learner"], name="joined_once")]

    def __str__(self) -> str:
        return f"membership {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("classes:member", args=[self.classroom.token, self.pk])

    @property
    def id_key(self) -> str:
        """Return the student id as it is compared with others."""
        return self.student_id.casefold()

    def absorb(self, other: "Membership") -> None:
        """Take over what the same person's other place in the class has and this one lacks."""
        self.student_id = self.student_id or other.student_id
        self.shares_marks |= other.shares_marks
        self.extra_days = max(self.extra_days, other.extra_days)
        self.reset_at = max(filter(None, (self.reset_at, other.reset_at)), default=None)
        self.save()


class KeptFirstTry(models.Model):
    """The grade of a member's first try, which outlives a reset. The answer itself does not."""

    learner = models.ForeignKey(
        Learner, models.CASCADE, related_name="kept_first_tries", db_index=False
    )
    # All as in the attempt that it was copied from.
    question = models.CharField(max_length=64)
    dialect = models.CharField(max_length=64, blank=True)
    correct = models.BooleanField()
    mistakes = models.TextField(blank=True)
    created_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["learner", "question"], name="kept_once")]

    def __str__(self) -> str:
        return f"first try at {self.question}"


class KeptCredit(models.Model):
    """Work that earned a member points. It outlives a reset, so that their marks do not fall."""

    learner = models.ForeignKey(Learner, models.CASCADE, related_name="kept_credits")
    # A question's id or a task's key.
    source = models.CharField(max_length=120)
    # The right answers in an exam, and otherwise 1.
    right = models.PositiveSmallIntegerField()
    earned_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"credit for {self.source}"
