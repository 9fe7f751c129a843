import re
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from django.test import Client

from tests.live import free_port
from tests.school.accounts.people import sign_in, sign_up, signed_in_as, start_anonymously, who

NEW = "harbour gull rope"


@pytest.fixture
def smtp_port(settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    settings.SMTP_URL = f"smtp://127.0.0.1:{settings.EMAIL_PORT}"
    return settings.EMAIL_PORT


@pytest.fixture
def inbox(smtp_port):
    received = []

    class Handler:
        async def handle_DATA(self, server, session, envelope):
            if envelope.mail_from.startswith("refused"):
                return "550 Not from that address"
            received.append(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    server = Controller(Handler(), hostname="127.0.0.1", port=smtp_port, ready_timeout=60)
    server.start()
    yield received
    server.stop()


def ask_for_link(browser, email):
    return browser.post("/account/password/forgotten/", {"email": email}, follow=True)


def test_a_link_sent_over_smtp_sets_a_new_password_once(learner, stranger, inbox):
    ada = start_anonymously(learner)
    sign_up(learner, email="Ada@example.org")

    ask_for_link(stranger, "ADA@EXAMPLE.ORG")
    [message] = inbox
    [link] = re.findall(r"http://testserver(\S+)", message.get_content())
    stranger.post(stranger.get(link).url, {"new_password1": NEW, "new_password2": NEW})

    assert message["To"] == "Ada@example.org"
    assert who(stranger) == ada
    assert signed_in_as(learner) is None
    assert sign_in(Client(), password=NEW).status_code == 302
    assert "has been used already" in Client().get(link, follow=True).text


def test_an_unknown_address_gets_the_same_answer_and_no_mail(stranger, inbox):
    assert "a link is on its way" in ask_for_link(stranger, "nobody@example.org").text
    assert inbox == []


@pytest.mark.parametrize("address", ["ada@example.org", "nobody@example.org"])
def test_a_mail_server_that_is_down_is_logged_and_no_link_is_promised(
    learner, stranger, smtp_port, caplog, address
):
    sign_up(learner, email="ada@example.org")

    reply = ask_for_link(stranger, address)

    assert reply.status_code == 503
    assert "no link was sent" in reply.text
    assert "ConnectionRefusedError" in caplog.text
    assert "example.org" not in caplog.text


def test_a_message_that_the_mail_server_refuses_is_not_promised(
    learner, stranger, inbox, settings, caplog
):
    sign_up(learner, email="ada@example.org")
    settings.DEFAULT_FROM_EMAIL = "refused@example.org"

    assert "no link was sent" in ask_for_link(stranger, "ada@example.org").text
    assert "SMTPDataError 550" in caplog.text


def test_without_smtp_the_page_says_whom_to_ask(stranger):
    assert "does not send e-mail" in stranger.get("/account/password/forgotten/").text


@pytest.mark.parametrize("account", ["MQ", "AA", "_w", "OTk5OTk5OTk5OTk5OTk5OTk5OTk5OTk5"])
def test_a_mangled_link_is_only_invalid(stranger, account):
    assert "has been used already" in stranger.get(f"/account/password/{account}/x/").text


def test_changing_a_password_gives_the_same_advice_as_choosing_one(learner):
    sign_up(learner)
    form = learner.get("/account/password/").context["form"]
    assert [field.label for field in form] == [
        "Current password",
        "New password",
        "New password again",
    ]
    assert form["new_password1"].help_text.startswith("At least 10 characters.")
