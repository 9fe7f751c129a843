"""Working the playground in a browser."""

import re

from playwright.sync_api import expect


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def talk(page):
    return page.get_by_role("region", name="Conversation")


def ask(page, prompt, how="Run"):
    page.goto("/playground/")
    page.get_by_label("Your message").fill(prompt)
    button(page, how).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(prompt)


def visit(page, name):
    """Choose a tab or a dialect."""
    link = page.get_by_role("link", name=name, exact=True)
    link.click()
    expect(link).to_have_attribute("aria-current", re.compile("."))
    expect(page.locator(".htmx-settling")).to_have_count(0)
