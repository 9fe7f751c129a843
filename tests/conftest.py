import os

import pytest
from django.test import Client
from hypothesis import HealthCheck, settings

from courseapp import paths
from courseapp.engine.content.cache import forget
from courseapp.testing import mock_llm  # noqa: F401
from tests.learn.quizzes.course import write_sample
from tests.live import Server
from tests.postgres import Postgres, find_pg_ctl
from tests.school.classes.cohort import become_instructor

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def learner(db):
    """A browser that keeps its cookies."""
    return Client()


@pytest.fixture
def stranger(db):
    """Somebody else's browser."""
    return Client()


@pytest.fixture
def instructor(db):
    """The browser of someone who may make classes."""
    return become_instructor(Client())


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def sample_course(tmp_path, monkeypatch):
    """Two short lessons with every kind of question, in a folder that the test may edit."""
    folder = tmp_path / "lessons"
    write_sample(folder)
    monkeypatch.setattr(paths, "LESSONS", folder)
    forget()
    yield folder
    forget()


@pytest.fixture
def postgres():
    if not find_pg_ctl():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("PostgreSQL is not installed")
    with Postgres() as running:
        yield running
