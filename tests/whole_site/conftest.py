import pytest

from tests.whole_site.tour import Tour


@pytest.fixture
def tour(db, settings):
    # Django's test runner keeps mail in memory; this only switches the feature on.
    settings.SMTP_URL = "smtp://127.0.0.1"
    return Tour()
