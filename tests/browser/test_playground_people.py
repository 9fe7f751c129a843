"""A person in the loop: the reviewer, and the learner as the model."""

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.workbench import ask, button, talk


@pytest.mark.parametrize(("has_script", "label"), [(True, "Accept my edit"), (False, "Accept")])
def test_accept_pays_the_amount_that_the_reviewer_typed(new_page, has_script, label):
    page = new_page(java_script_enabled=has_script)
    ask(page, "Refund 18 on order 1043.")
    page.get_by_text("Edit", exact=True).click()
    page.get_by_label("Arguments").fill('{"order_id": "1043", "amount": 5}')
    button(page, label).click()
    expect(page.locator(".pg-orders")).to_contain_text("refunded £5")
    expect(page.locator(".pg-verdict")).to_contain_text("amount 18 → 5")


@pytest.mark.parametrize("has_script", [True, False])
def test_a_double_click_on_accept_approves_one_refund(new_page, has_script):
    page = new_page(java_script_enabled=has_script)
    ask(page, "Refund orders 1042 and 1043.")
    button(page, "Accept").first.click()
    expect(button(page, "Accept")).to_have_count(1)
    # The page has changed, and the second click finds the other Accept under the pointer.
    if has_script:
        button(page, "Accept").hover()
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
    else:
        expect(page.locator(".pg-decisions")).to_have_css("animation-name", "pg-settle")
    page.get_by_text("Reject", exact=True).click()
    button(page, "Reject the call").click()
    expect(talk(page)).to_contain_text("the reviewer rejected it")
    expect(page.locator(".pg-orders .warn")).to_have_count(1)


def test_a_dead_end_is_explained_and_the_learner_makes_the_call(new_page):
    page = new_page(viewport={"width": 360, "height": 740})
    ask(page, "Could you water my ferns?")
    talk(page).get_by_text("Why this reply?").click()
    expect(page.locator("#why")).to_be_in_viewport()
    page.get_by_role("link", name="Edit the call").click()
    expect(page.get_by_role("heading", name="Reply to request 1")).to_be_focused()
    page.get_by_label("Arguments for get_stock").fill('{"sku": "C9"}')
    page.reload()
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    button(page, "Make the call").click()
    expect(talk(page)).to_contain_text("You, as the model")
    expect(talk(page).locator("li").last).to_contain_text("27")


def test_the_browser_waits_out_a_timeout_that_the_server_only_simulated(new_page):
    page = new_page(reduced_motion="no-preference")
    page.goto("/playground/scenarios/tool-timeout/?tab=settings")
    button(page, "Run again from the start").click()
    run, result = (
        page.locator(".seq-row", has_text=label).first.evaluate("row => row.style.animationDelay")
        for label in ("Run get_stock", "Error result")
    )
    assert float(result.removesuffix("ms")) - float(run.removesuffix("ms")) >= 1000


def test_a_doubtful_request_is_edited_into_a_call_and_answered(page):
    ask(page, "Refund order 1043 less 3 pounds")
    expect(page.locator(".pg-proposal .pg-unread-words mark")).to_have_text("less")
    assert_accessible(page)
    page.get_by_role("link", name="Edit the call").click()
    arguments = page.get_by_label("Arguments for refund_order")
    arguments.fill(arguments.input_value().replace('"amount": 3', '"amount": 15'))
    button(page, "Make the call").click()
    button(page, "Accept").click()
    expect(page.locator(".pg-orders")).to_contain_text("refunded £15")
    expect(talk(page).locator("li").last).to_contain_text("has been refunded")
