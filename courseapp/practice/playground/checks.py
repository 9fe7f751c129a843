import re
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.checks import CheckMessage, Error

from courseapp.engine.content.files import ContentError
from courseapp.engine.runtime.scenarios import load_scenarios, problem_in
from courseapp.learn.course.lessons import load_lessons


def check_scenarios(**kwargs: Any) -> list[CheckMessage]:
    try:
        slugs = [lesson.slug for lesson in load_lessons()]
        scenarios = load_scenarios()
    except ContentError:
        # The course's own check reports files that do not load, and scenarios that do not play.
        return []
    problems = (
        problem_in(name, ("lesson",), f"name one of {', '.join(slugs)}")
        for name, scenario in scenarios.items()
        if scenario.lesson not in slugs
    )
    return [Error(str(problem), id="playground.E002") for problem in problems]


def check_real_model(**kwargs: Any) -> list[CheckMessage]:
    if not (settings.MODEL_URL or settings.MODEL_NAME):
        return []
    wanted = {
        "URL": (_is_address(settings.MODEL_URL), "an address such as http://127.0.0.1:11434/v1"),
        "NAME": (bool(settings.MODEL_NAME), "the model's name at that address"),
        "KEY": (
            settings.MODEL_KEY.isascii() and settings.MODEL_KEY.isprintable(),
            "one line of ASCII",
        ),
        "REASONING_EFFORT": (
            bool(re.fullmatch("[a-z]*", settings.MODEL_REASONING_EFFORT)),
            "one lower-case word, such as none or low",
        ),
        "TIMEOUT": (_is_count(settings.MODEL_TIMEOUT), "a whole number of seconds"),
        "DAILY_CALLS": (_is_count(settings.MODEL_DAILY_CALLS), "a whole number above zero"),
    }
    return [
        Error(f"COURSEAPP_MODEL_{name} is not usable.", f"Set it to {hint}.", id="playground.E001")
        for name, (is_usable, hint) in wanted.items()
        if not is_usable
    ]


def _is_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname)


def _is_count(text: str) -> bool:
    return text.isdecimal() and int(text) > 0
