import pytest


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    """What a server's environment needs in order to use each database."""
    if request.param == "sqlite":
        return {}
    return {"DATABASE_URL": request.getfixturevalue("postgres").url}
