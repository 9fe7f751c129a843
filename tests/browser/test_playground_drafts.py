"""Nothing typed or done in the playground is lost without a warning."""

import re

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.workbench import ask, button, talk, visit


def test_unsent_results_and_settings_outlast_a_look_at_another_tab_or_dialect(page):
    page.goto("/playground/scenarios/be-the-runtime/")
    page.get_by_label("Result messages").fill("half written")
    visit(page, "Settings")
    page.get_by_label("System prompt").fill("Be brief.")
    visit(page, "Run")
    visit(page, "Anthropic")
    expect(page.get_by_label("Result messages")).to_have_value(re.compile("tool_use_id"))
    visit(page, "Chat")
    expect(page.get_by_label("Result messages")).to_have_value("half written")
    visit(page, "Settings")
    expect(page.get_by_label("System prompt")).to_have_value("Be brief.")
    page.get_by_role("link", name="Cancel").click()
    expect(page.get_by_label("Result messages")).to_have_value("half written")
    visit(page, "Settings")
    expect(page.get_by_label("System prompt")).to_have_value("")


def test_an_edited_request_is_kept_until_it_is_cancelled(page):
    page.goto("/playground/scenarios/round-trip/")
    editor = page.locator("#editor")
    page.get_by_role("link", name="Edit the JSON").click()
    editor.fill("half edited")
    visit(page, "Settings")
    visit(page, "Run")
    expect(editor).to_have_value("half edited")
    visit(page, "Anthropic")
    expect(editor).to_have_value(re.compile("tool_use_id"))
    visit(page, "Chat")
    page.reload()
    expect(editor).to_have_value("half edited")
    page.get_by_role("link", name="Cancel").click()
    page.get_by_role("link", name="Edit the JSON").click()
    expect(editor).to_have_value(re.compile("tool_call_id"))


def test_a_message_outlasts_a_reload_and_other_moves_until_it_is_sent(page):
    page.goto("/playground/")
    page.get_by_label("Your message").fill("Is A7 in stock?")
    page.reload()
    expect(page.get_by_label("Your message")).to_have_value("Is A7 in stock?")
    button(page, "Run").click()
    message = page.get_by_label("Your next message")
    expect(message).to_have_value("")
    message.fill("Is C9 in stock?")
    button(page, "Fork from here").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Fork of")
    page.reload()
    expect(message).to_have_value("Is C9 in stock?")
    message.press("Enter")
    expect(talk(page)).to_contain_text("C9 has 27 units")
    page.reload()
    expect(message).to_have_value("")
    page.goto("/playground/")
    expect(page.get_by_label("Your message")).to_have_value("")


def test_a_reviewers_text_outlasts_the_decision_on_another_call(page):
    ask(page, "Refund orders 1042 and 1043.")
    page.get_by_text("Reject", exact=True).last.click()
    page.get_by_label("Reason (optional)").last.fill("Already replaced.")
    button(page, "Accept").first.click()
    expect(button(page, "Accept")).to_have_count(1)
    button(page, "Reject the call").click()
    expect(talk(page)).to_contain_text("Already replaced.")


def test_rewinding_warns_first_and_takes_the_shop_back(page):
    ask(page, "Refund 18 on order 1043.")
    button(page, "Accept").click()
    expect(page.locator(".pg-orders")).to_contain_text("refunded £18")
    page.get_by_role("link", name="Ask for review").click()
    page.get_by_text("Rewind to here").press("Enter")
    expect(page.get_by_text("deletes everything after this step")).to_be_visible()
    expect(talk(page)).to_contain_text("has been refunded")
    assert_accessible(page)
    page.keyboard.press("Tab")
    expect(button(page, "Rewind and delete")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Allow refund_order?")).to_be_focused()
    expect(page.locator(".pg-orders")).not_to_contain_text("refunded")
