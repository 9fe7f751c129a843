import pytest

from courseapp.engine.providers import DIALECTS


# Hypothesis refuses a fixture that is narrower than its test's examples.
@pytest.fixture(params=DIALECTS, scope="session")
def dialect(request):
    return DIALECTS[request.param]
