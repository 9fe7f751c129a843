"""Mistakes in lessons/labs/, for `courseapp check`."""

from typing import Any

from django.core import checks

from courseapp.engine.content.files import ContentError


def check_labs(**kwargs: Any) -> list[checks.CheckMessage]:
    # Imported here so that commands which run no checks do not load the mock.
    from courseapp.practice.labs.content import load_labs

    try:
        load_labs()
    except ContentError as error:
        return [checks.Error(str(problem), id="labs.E001") for problem in error.problems]
    return []
