import pytest

from tests.classes.cohort import make_class


@pytest.fixture
def classroom(instructor):
    return make_class(instructor)
