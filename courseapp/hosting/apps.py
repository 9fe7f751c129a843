from django.apps import AppConfig
from django.core.checks import register

from courseapp.hosting.checks import check_settings


class HostingConfig(AppConfig):
    name = "courseapp.hosting"

    def ready(self) -> None:
        register(check_settings, "hosting")
