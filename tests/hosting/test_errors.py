import errno
import logging

import pytest
from django.core.exceptions import PermissionDenied
from django.db import OperationalError
from django.test import Client
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from courseapp import urls
from courseapp.hosting.logs import Formatter
from courseapp.urls import handler400, handler403, handler404, handler500  # noqa: F401
from tests.school.accounts.people import sign_up

TYPED = "</textarea><script>typed()</script>"


def fail(request, kind, token=None):
    request.POST.get("answer")
    if kind == "bug":
        try:
            int(request.POST.get("answer"))
        except (TypeError, ValueError) as error:
            raise KeyError(request.get_full_path()) from error
    raise {
        "database": OperationalError("database or disk is full"),
        "disk": OSError(errno.EROFS, "Read-only file system"),
        "private": PermissionDenied(),
    }[kind]


urlpatterns = [
    path("fail/<kind>/<token>/", fail),
    path("fail/<kind>/", fail),
    path("exempt/<kind>/", csrf_exempt(fail)),
    *urls.urlpatterns,
]
pytestmark = pytest.mark.urls(__name__)


@pytest.fixture
def learner(learner):
    learner.raise_request_exception = False
    return learner


@pytest.mark.parametrize(
    ("url", "status", "heading"),
    [
        ("/nowhere/", 404, "No page at this address"),
        ("/fail/private/", 403, "That is not yours to open"),
        ("/fail/bug/", 500, "Something broke"),
        ("/fail/database/", 503, "Saving is paused"),
        ("/fail/disk/", 503, "Saving is paused"),
    ],
)
def test_error_pages_need_no_database(learner, django_assert_num_queries, url, status, heading):
    sign_up(learner)

    with django_assert_num_queries(0):
        response = learner.get(url)

    assert response.status_code == status
    assert f"<h1>{heading}</h1>" in response.text
    assert "Content-Security-Policy" in response


def test_an_unknown_host_gets_the_400_page(learner):
    response = learner.get("/account/", headers={"Host": "example.org"})

    assert response.status_code == 400
    assert "does not answer to this address" in response.text


def test_a_form_without_its_token_gets_the_csrf_page():
    response = Client(enforce_csrf_checks=True).post("/account/reset/")

    assert response.status_code == 403
    assert "That form has expired" in response.text


def test_a_body_that_is_too_large_says_so(learner, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100

    assert learner.post("/fail/bug/", {"answer": "x" * 200}).status_code == 413


def test_an_outage_gives_back_what_was_typed_to_send_again(learner):
    response = learner.post("/fail/database/", {"answer": TYPED})

    assert response["Retry-After"] == "5"
    assert "Send it again" in response.text
    assert "&lt;/textarea&gt;&lt;script&gt;typed()" in response.text


@pytest.mark.parametrize(
    ("url", "field"), [("/fail/database/", "new_password1"), ("/exempt/database/", "answer")]
)
def test_passwords_and_unchecked_forms_are_not_given_back(learner, url, field):
    assert "hunter2" not in learner.post(url, {field: "hunter2"}).text


def test_htmx_gets_a_sentence_and_swaps_nothing(learner):
    response = learner.post("/fail/database/", headers={"HX-Request": "true"})

    assert (response.status_code, response["HX-Reswap"]) == (503, "none")
    assert response["Content-Type"].startswith("text/plain")
    assert "nothing was saved" in response.text


def logged(caplog):
    return "\n".join(map(Formatter().format, caplog.records))


def test_a_log_says_where_but_holds_nothing_that_was_sent(learner, caplog):
    secret = "sk-" + "1234"

    learner.post(f"/fail/bug/{secret}/?q={secret}", {"answer": secret})
    logging.getLogger("some.library").error(f"could not handle {secret}")

    assert secret not in logged(caplog)
    for part in ("500 POST /fail/<kind>/<token>/", "in fail", "ValueError", "KeyError"):
        assert part in logged(caplog)


def test_a_log_gives_the_reason_for_an_outage(learner, caplog):
    learner.get("/fail/database/")

    assert "OperationalError: database or disk is full" in logged(caplog)
