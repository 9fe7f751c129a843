import os

import pytest

from tests.postgres import Postgres, find_pg_ctl


@pytest.fixture
def postgres():
    if not find_pg_ctl():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("PostgreSQL is not installed")
    with Postgres() as running:
        yield running


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    """What a server's environment needs in order to use each database."""
    if request.param == "sqlite":
        return {}
    return {"DATABASE_URL": request.getfixturevalue("postgres").url}
