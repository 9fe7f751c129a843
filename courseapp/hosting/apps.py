from django.apps import AppConfig
from django.core.checks import register
from django.db.backends.signals import connection_created
from django.db.models.signals import pre_migrate

from courseapp.hosting.backups import before_migrating, keep_private
from courseapp.hosting.checks import check_settings
from courseapp.hosting.outages import drop_if_read_only


class HostingConfig(AppConfig):
    name = "courseapp.hosting"

    def ready(self) -> None:
        register(check_settings, "hosting")
        pre_migrate.connect(before_migrating, sender=self)
        connection_created.connect(keep_private)
        connection_created.connect(drop_if_read_only)
