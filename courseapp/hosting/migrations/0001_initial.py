from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("key", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("window_ends", models.BigIntegerField()),
                ("requests", models.PositiveIntegerField()),
            ],
        ),
    ]
