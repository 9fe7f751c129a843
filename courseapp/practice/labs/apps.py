from django.apps import AppConfig
from django.core.checks import register

from courseapp.engine.content.checking import on_request


class LabsConfig(AppConfig):
    name = "courseapp.practice.labs"

    def ready(self) -> None:
        from courseapp.practice.labs.checks import check_labs

        register(on_request(check_labs), "content")
