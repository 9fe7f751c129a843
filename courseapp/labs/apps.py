from django.apps import AppConfig
from django.core.checks import register


class LabsConfig(AppConfig):
    name = "courseapp.labs"

    def ready(self) -> None:
        from courseapp.labs.checks import check_labs

        register(check_labs, "content")
