from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("labs", "0003_repeated_failures")]

    operations = [
        migrations.AlterModelTable("exchange", "labs_exchange"),
        migrations.RenameModel("Exchange", "LabRequest"),
    ]
