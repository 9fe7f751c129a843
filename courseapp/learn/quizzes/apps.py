from django.apps import AppConfig
from django.core.checks import register

from courseapp.engine.content.checking import on_request


class QuizzesConfig(AppConfig):
    name = "courseapp.learn.quizzes"

    def ready(self) -> None:
        from courseapp.learn.quizzes.checks import check_questions

        register(on_request(check_questions), "content")
