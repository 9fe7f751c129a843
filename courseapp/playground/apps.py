from django.apps import AppConfig
from django.core.checks import register

from courseapp.playground.checks import check_real_model


class PlaygroundConfig(AppConfig):
    name = "courseapp.playground"

    def ready(self) -> None:
        register(check_real_model)
