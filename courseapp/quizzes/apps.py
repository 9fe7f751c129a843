from django.apps import AppConfig
from django.core.checks import register


class QuizzesConfig(AppConfig):
    name = "courseapp.quizzes"

    def ready(self) -> None:
        from courseapp.quizzes.checks import check_questions

        register(check_questions, "content")
