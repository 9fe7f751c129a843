import pytest
from django.core.exceptions import ImproperlyConfigured

from courseapp.hosting import environment
from courseapp.hosting.checks import check_settings
from tests.live import courseapp


def test_the_public_url_alone_passes_the_deployment_checks(tmp_path):
    options = ["--deploy", "--tag", "security", "--tag", "hosting", "--fail-level", "WARNING"]

    result = courseapp(tmp_path, "check", *options, COURSEAPP_PUBLIC_URL="https://example.org")

    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://course.example.org", ("course.example.org", "https://course.example.org")),
        ("HTTPS://Example.org:443/", ("example.org", "https://example.org")),
        ("http://[::1]:8080", ("[::1]", "http://[::1]:8080")),
        ("https://bücher.example", ("xn--bcher-kva.example", "https://xn--bcher-kva.example")),
        ("example.org", None),
        ("https://example.org/course/", None),
        ("https://example.org:port", None),
        ("https://a b", None),
        ("https://[", None),
    ],
)
def test_the_public_url_is_read_as_a_browser_would(url, expected):
    assert environment.host_and_origin(url) == expected


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("smtp://a%40b:p%2F@mail.example", ("mail.example", 587, "a@b", "p/", False, True)),
        ("smtps://mail.example", ("mail.example", 465, "", "", True, False)),
        ("smtp://localhost", ("localhost", 25, "", "", False, False)),
    ],
)
def test_mail_is_encrypted_unless_the_server_is_on_this_machine(url, expected):
    assert environment.smtp(url) == expected


@pytest.mark.parametrize(
    "url", ["mysql://u:hunter2@h/db", "postgres://u:hunter2#@h/db", "hunter2", "postgres://h"]
)
def test_a_bad_database_url_is_refused_without_being_repeated(url, tmp_path):
    with pytest.raises(ImproperlyConfigured, match="DATABASE_URL must look like") as refusal:
        environment.database(url, tmp_path)

    assert "hunter2" not in str(refusal.value)


PUBLIC = {"PUBLIC_URL": "https://example.org", "PUBLIC_ORIGIN": "https://example.org"}
MAIL = {"SMTP_URL": "smtp://localhost"}


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"PUBLIC_URL": "example.org"}, "E001"),
        ({**PUBLIC, "PUBLIC_ORIGIN": "http://example.org"}, "W001"),
        ({**PUBLIC, "DEBUG": True}, "E002"),
        ({"SECRET_KEY": "short"}, "E003"),
        ({"TRUSTED_PROXIES": ["nginx"]}, "E004"),
        ({"SMTP_URL": "mail.example"}, "E005"),
        ({**MAIL, "DEFAULT_FROM_EMAIL": "Course"}, "E006"),
        ({**MAIL, "ALLOWED_HOSTS": ["*"]}, "E007"),
        ({"ADDRESS_LIMIT_FACTOR": 0}, "E008"),
    ],
)
def test_each_bad_setting_has_a_check_with_a_hint(settings, values, expected):
    for name, value in values.items():
        setattr(settings, name, value)

    [message] = check_settings()

    assert message.id == f"hosting.{expected}"
    assert message.hint
