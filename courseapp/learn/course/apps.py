from django.apps import AppConfig
from django.core.checks import register
from django.utils.autoreload import file_changed

from courseapp.engine.content.cache import forget
from courseapp.engine.content.checking import on_request


class CourseConfig(AppConfig):
    name = "courseapp.learn.course"

    def ready(self) -> None:
        from courseapp.learn.course.checks import check_lessons

        register(on_request(check_lessons), "content")
        # Rendered figures come from templates, and editing one does not restart `runserver`.
        file_changed.connect(lambda **change: forget(), weak=False)
