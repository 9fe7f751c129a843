import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("learners", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="DrillAttempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("level", models.CharField(max_length=16)),
                ("dialect", models.CharField(max_length=32)),
                ("seed", models.PositiveIntegerField()),
                ("kind", models.CharField(max_length=64)),
                ("named", models.CharField(max_length=64)),
                ("place", models.CharField(blank=True, max_length=100)),
                ("correct", models.BooleanField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("imported", models.BooleanField(default=False)),
                (
                    "learner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="drill_attempts",
                        to="learners.learner",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("learner", "level", "dialect", "seed"), name="drilled_once"
                    )
                ],
            },
        ),
    ]
