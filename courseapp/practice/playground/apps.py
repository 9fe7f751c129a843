from django.apps import AppConfig
from django.core.checks import register

from courseapp.engine.content.checking import on_request


class PlaygroundConfig(AppConfig):
    name = "courseapp.practice.playground"

    def ready(self) -> None:
        from courseapp.practice.playground.checks import check_real_model, check_scenarios

        register(check_real_model)
        register(on_request(check_scenarios), "content")
