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

# Left out of the quick tier, with every test that uses one of the slow fixtures. These start
# processes, load providers' SDKs, play whole runs, or sweep every lesson, dialect or seed.
SLOW_PATHS = (
    "browser/",
    "engine/inspection/test_frameworks.py",
    "engine/mock/test_behaviours.py",
    "engine/mock/test_corpus.py",
    "engine/mock/test_properties.py",
    "engine/runtime/test_loop.py",
    "engine/wire/test_repair.py",
    "hosting/test_backups.py",
    "hosting/test_serve.py",
    "learn/course/test_activities.py",
    "learn/course/test_check.py",
    "learn/course/test_framework_entries.py",
    "learn/course/test_frameworks.py",
    "learn/course/test_notes.py",
    "learn/course/test_real_content.py",
    "learn/drills/test_generating.py",
    "learn/drills/test_pages.py",
    "learn/quizzes/test_checks.py",
    "learn/quizzes/test_migration.py",
    "learn/quizzes/test_real_questions.py",
    "practice/inspector/test_views.py",
    "practice/labs/test_graders.py",
    "practice/mock_api/sdks/",
    "practice/playground/",
    "practice/runner/test_download.py",
    "practice/traffic/test_relay.py",
    "practice/traffic/test_replay.py",
    "reliability/",
    "school/accounts/test_open_tabs.py",
    "school/accounts/test_transfer.py",
    "school/accounts/test_with_the_course.py",
    "school/classes/test_concerns.py",
    "school/classes/test_reports.py",
    "test_mock_llm.py",
    "test_mock_llm_scripts.py",
    "whole_site/test_sixth_dialect.py",
    "whole_site/test_upgrade.py",
)
SLOW_FIXTURES = {"postgres", "server", "tour"}
DATABASE_FIXTURES = {"db", "transactional_db"}


# First, so that `-m` can select by these marks.
@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        fixtures = set(item.fixturenames)
        if fixtures & SLOW_FIXTURES or item.nodeid.removeprefix("tests/").startswith(SLOW_PATHS):
            item.add_marker(pytest.mark.slow)
        if fixtures & DATABASE_FIXTURES or item.get_closest_marker("django_db"):
            item.add_marker(pytest.mark.database)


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
