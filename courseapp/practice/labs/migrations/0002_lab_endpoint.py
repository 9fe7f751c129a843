from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("labs", "0001_initial")]

    operations = [
        migrations.RemoveConstraint("bench", "one_bench_a_lab"),
        # New names in Python only. The table and its column stay as they are.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterModelTable("bench", "labs_bench"),
                migrations.RenameModel("Bench", "LabEndpoint"),
                migrations.RenameField("exchange", "bench", "endpoint"),
                migrations.AlterField(
                    "exchange",
                    "endpoint",
                    models.ForeignKey(
                        "labs.labendpoint",
                        models.CASCADE,
                        related_name="exchanges",
                        db_column="bench_id",
                    ),
                ),
                migrations.AlterField(
                    "labendpoint",
                    "learner",
                    models.ForeignKey(
                        "learners.learner", models.CASCADE, related_name="lab_endpoints"
                    ),
                ),
            ]
        ),
        migrations.AddField("exchange", "server", models.CharField(blank=True, max_length=32)),
        migrations.AddField("exchange", "path", models.CharField(blank=True, max_length=200)),
        migrations.AddField("exchange", "history", models.TextField(blank=True)),
    ]
