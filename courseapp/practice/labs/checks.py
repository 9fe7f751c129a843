"""Mistakes in lessons/labs/, for `courseapp check`."""

from itertools import product
from typing import Any

from django.core import checks

from courseapp.engine.content.files import ContentError


def check_labs(**kwargs: Any) -> list[checks.CheckMessage]:
    # Imported here so that commands which run no checks do not load the mock.
    from courseapp.engine.providers import DIALECTS
    from courseapp.practice.labs.content import load_labs

    try:
        for lab, dialect_id in product(load_labs().values(), DIALECTS):
            lab.hints_in(dialect_id)
            lab.programs("starter", dialect_id)
            lab.programs("solution", dialect_id)
    except ContentError as error:
        return [checks.Error(str(problem), id="labs.E001") for problem in error.problems]
    except ValueError as error:
        return [checks.Error(f"labs/{lab.slug}: {error}", id="labs.E001")]
    return []
