import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.engine.mock.toolbox import CHAT
from tests.practice.labs.programs import Program, RefusedError, round_trip


def connect(page):
    page.get_by_role("button", name="Get my base URL").press("Enter")
    return page.get_by_label("Base URL for the SDK").input_value().removesuffix("/v1")


def test_the_page_follows_a_failed_attempt_and_then_a_pass(page):
    page.goto("/labs/")
    assert_accessible(page)
    page.get_by_role("link", name="One round trip").click()
    base_url = connect(page)
    expect(page.get_by_text("Listening for your first request.")).to_be_visible()

    with pytest.raises(RefusedError):
        round_trip(Program(base_url, CHAT, flaw="id"))
    expect(page.locator("#lab-status")).to_have_text("2 of 4 passed, one failed")
    expect(page.locator(".check.failed")).to_contain_text("No result quotes call_")
    expect(page.locator(".seq-row")).to_have_count(4)
    assert_accessible(page)

    round_trip(Program(base_url, CHAT))
    expect(page.locator("#lab-status")).to_have_text("All 4 passed")
    expect(page.locator("#lab-earned")).to_have_text("Passed")
    expect(
        page.locator("#lab-checks").get_by_role("link", name="Continue Lesson 2")
    ).to_be_visible()
    assert_accessible(page)


def test_hints_open_in_turn_and_the_solution_on_request_on_a_phone(new_page):
    page = new_page(viewport={"width": 360, "height": 740})
    page.goto("/labs/your-runtime/")
    connect(page)
    page.get_by_role("link", name="Gemini").press("Enter")
    expect(page.get_by_text("MALFORMED_FUNCTION_CALL")).to_be_visible()
    expect(page.locator(".lab-code .runnable:visible")).to_contain_text("functionDeclarations")
    expect(page.get_by_text("Hint 2 of 3")).to_be_hidden()
    page.get_by_text("Hint 1 of 3").press("Enter")
    expect(page.get_by_text("Hint 2 of 3")).to_be_visible()
    page.get_by_role("link", name="Show a solution").press("Enter")
    expect(page.locator("div.lab-reveal")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Download the solution")).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert_accessible(page)


def test_it_works_without_javascript(new_page):
    page = new_page(java_script_enabled=False)
    page.goto("/labs/round-trip/")
    round_trip(Program(connect(page), CHAT))
    page.get_by_role("link", name="Reload to see new requests").click()
    expect(page.locator("#lab-status")).to_have_text("All 4 passed")
