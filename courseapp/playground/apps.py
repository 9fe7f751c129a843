from django.apps import AppConfig
from django.core.checks import register

from courseapp.content.checking import on_request


class PlaygroundConfig(AppConfig):
    name = "courseapp.playground"

    def ready(self) -> None:
        from courseapp.playground.checks import check_real_model, check_scenarios

        register(check_real_model)
        register(on_request(check_scenarios), "content")
