from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("learners", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="learner",
            name="stored_bytes",
            field=models.PositiveBigIntegerField(db_default=0, default=0),
        ),
    ]
