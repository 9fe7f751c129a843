"""The pytest fixture `mock_llm`. pytest loads this in every run, so it imports nothing more."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from courseapp.engine.mock.api.loopback import MockLLM

__all__ = ["mock_llm"]


@pytest.fixture
def mock_llm() -> "Iterator[MockLLM]":
    """Five providers' APIs at `mock_llm.url`, which refuse what a real provider would.

    Queue replies with `will_call`, `will_call_together`, `will_say` and `will_fail`, and look at
    what was sent in `requests`.
    """
    from courseapp.engine.mock.api.loopback import serving

    with serving() as mock:
        yield mock
