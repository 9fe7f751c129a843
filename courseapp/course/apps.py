from django.apps import AppConfig
from django.core.checks import register

from courseapp.content.checking import on_request


class CourseConfig(AppConfig):
    name = "courseapp.course"

    def ready(self) -> None:
        from courseapp.course.checks import check_lessons

        register(on_request(check_lessons), "content")
