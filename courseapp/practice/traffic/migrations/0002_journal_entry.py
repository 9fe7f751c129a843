from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("traffic", "0001_initial")]

    operations = [
        migrations.AlterModelTable("exchange", "traffic_exchange"),
        migrations.RenameModel("Exchange", "JournalEntry"),
    ]
