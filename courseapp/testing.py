"""The pytest fixture `mock_llm`. pytest loads this in every run, so it imports nothing more."""

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from courseapp.engine.mock.api.mock_llm import MockLLM

__all__ = ["mock_llm"]

_MOCK = pytest.StashKey["MockLLM"]()


@pytest.fixture
def mock_llm(request: pytest.FixtureRequest) -> "Iterator[MockLLM]":
    """Serve five providers' APIs at `mock_llm.url`, which refuse what a real provider would.

    Script replies with `will_call`, `will_say` and the other `will_` methods, and look at what
    was sent in `requests`. The test fails if the agent asks for more or fewer than were scripted.
    """
    from courseapp.engine.mock.api.loopback import serving

    with serving() as mock:
        request.node.stash[_MOCK] = mock
        yield mock
    # A conftest that imports only the fixture does not get the hook below.
    if not request.config.pluginmanager.has_plugin(__name__) and (report := _report(request.node)):
        pytest.fail(report, pytrace=False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """Check the script as part of the test, because a fixture's teardown could only be an error."""
    try:
        yield
    except BaseException:
        item.add_report_section("call", "mock_llm", _report(item))
        raise
    if report := _report(item):
        pytest.fail(report, pytrace=False)


def _report(item: pytest.Item) -> str:
    return item.stash[_MOCK]._script_report() if _MOCK in item.stash else ""
