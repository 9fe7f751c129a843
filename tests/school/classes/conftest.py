import pytest

from tests.school.classes.cohort import make_class


@pytest.fixture
def classroom(instructor):
    return make_class(instructor)
