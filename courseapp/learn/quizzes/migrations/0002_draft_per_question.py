"""A draft becomes one row for each question, and answers name their dialect.

Stored rows get an empty dialect, which stands for the one that their question was fixed to.
"""

import json
from typing import Any

from django.db import migrations, models

_SOURCES = {"lesson": "checkpoint", "exam": "exam", "review": "review"}


def split_drafts(apps: Any, schema_editor: Any) -> None:
    drafts = apps.get_model("quizzes", "Draft").objects
    attempts = apps.get_model("quizzes", "Attempt").objects
    for pk in list(drafts.values_list("pk", flat=True)):
        whole = drafts.get(pk=pk)
        kind, _, name = whole.sheet.partition(".")
        graded_since = attempts.filter(
            learner=whole.learner_id,
            source=_SOURCES.get(kind),
            sitting__token=name if kind == "exam" else None,
            imported=False,
            created_at__gt=whole.saved_at,
        )
        superseded = set(graded_since.values_list("question", flat=True))
        drafts.bulk_create(
            drafts.model(
                learner_id=whole.learner_id,
                sheet=whole.sheet,
                question=question,
                answer=json.dumps(answer),
                saved_at=whole.saved_at,
                revision=0,
            )
            for question, answer in json.loads(whole.answer).items()
            if question not in superseded
        )
        whole.delete()


class Migration(migrations.Migration):
    dependencies = [("quizzes", "0001_initial")]

    operations = [
        migrations.AddField("attempt", "dialect", models.CharField(blank=True, max_length=64)),
        migrations.RemoveConstraint("draft", "one_draft"),
        migrations.RemoveField("draft", "turn"),
        migrations.RenameField("draft", "answers", "answer"),
        migrations.AlterField("draft", "answer", models.TextField(blank=True)),
        migrations.AddField("draft", "dialect", models.CharField(blank=True, max_length=64)),
        migrations.AddField("draft", "page", models.CharField(blank=True, max_length=32)),
        migrations.AddField(
            "draft", "question", models.CharField(default="", max_length=64), preserve_default=False
        ),
        migrations.AddConstraint(
            "draft",
            models.UniqueConstraint(fields=("learner", "sheet", "question"), name="drafted_once"),
        ),
        # Last, since PostgreSQL cannot alter a table whose rows this transaction has changed.
        migrations.RunPython(split_drafts),
    ]
