"""What Back shows the next person at a shared computer."""

import secrets
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from tests.school.accounts.people import PASSWORD

PASTE = '[{"role": "user", "content": "marmalade"}]'
SHOWN = """() => document.documentElement.outerHTML + JSON.stringify([
    history.state, location.href, {...localStorage}, {...sessionStorage},
    [...document.querySelectorAll("input, textarea")].map((field) => field.value),
])"""


def open_page(new_page, **options):
    """A page that is never sent Clear-Site-Data, since browsers ignore it over plain HTTP."""

    def without_the_header(route):
        reply = route.fetch(max_redirects=0)
        headers = {
            k: v for k, v in reply.headers.items() if k not in ("clear-site-data", "set-cookie")
        }
        route.fulfill(response=reply, headers=headers)

    page = new_page(**options)
    for action in ("sign-out", "leave", "delete"):
        page.route(f"**/account/{action}/", without_the_header)
    return page


def sign_up(page):
    page.goto("/account/sign-up/")
    page.get_by_label("Name").fill(f"marmalade {secrets.token_hex(4)}")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Make my account").click()
    expect(page.get_by_text("Your account is ready")).to_be_visible()


def paste(page):
    page.goto("/inspector/")
    page.locator("#text").fill(PASTE)
    page.locator("#inspect").click()
    expect(page.locator("#verdict")).to_be_visible()


def depart(page, how):
    page.goto("/account/" if how == "Sign out" else f"/account/{how.split()[0].lower()}/")
    if how == "Delete everything":
        page.get_by_label("Your password").fill(PASSWORD)
    page.get_by_role("button", name=how).click()
    expect(page.get_by_role("heading", name="You do not need an account")).to_be_visible()


@pytest.mark.parametrize("how", ["Sign out", "Leave this computer", "Delete everything"])
def test_back_shows_the_next_person_nothing(new_page, how):
    page = open_page(new_page)
    if how != "Leave this computer":
        sign_up(page)
    page.goto("/playground/")
    page.locator("[name=prompt]").fill("Is marmalade in stock?")
    page.goto("/search/?q=marmalade")
    paste(page)
    page.evaluate("location.hash = 'verdict'; localStorage.code = sessionStorage.a = 'marmalade'")
    depart(page, how)

    paths = set()
    for _ in range(page.evaluate("history.length") - 2):
        page.go_back(wait_until="commit")
        page.wait_for_function(
            "() => document.readyState === 'complete' && !document.documentElement.hidden"
        )
        assert "marmalade" not in page.evaluate(SHOWN), page.url
        paths.add(page.evaluate("location.pathname"))
    assert paths >= {"/playground/", "/search/", "/inspector/"}


def test_back_still_gives_the_next_person_their_own_paste(page):
    depart(page, "Leave this computer")
    paste(page)
    page.goto("/labs/")

    page.go_back()

    expect(page.locator("#text")).to_have_value(PASTE)


def test_without_scripts_a_paste_is_not_restored_or_sent_again(new_page):
    page = open_page(new_page, java_script_enabled=False)
    paste(page)
    depart(page, "Leave this computer")

    methods = []
    page.on("request", lambda request: methods.append(request.method))
    for _ in range(3):
        # Chromium asks before it sends a form again, and Reload is the yes.
        with suppress(Error):
            page.go_back()
        page.reload()
        assert "marmalade" not in page.content()
    assert "POST" in methods
    expect(page.locator("#text")).to_have_value("")
