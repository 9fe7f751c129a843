"""Small things that a reader notices at once."""

import pytest
from playwright.sync_api import expect

from tests.school.accounts.people import PASSWORD

LESSON = "/lessons/round-trip/"
TRACEBACK = "Traceback (most recent call last): x.py " * 30 + "tools: Tool names must be unique."
FITS_ITS_PLACEHOLDER = """box => {
    box.value = box.placeholder;
    return box.scrollWidth <= box.clientWidth;
}"""


def scroll_to_diagram(page):
    diagram = page.locator(".seq").first
    diagram.evaluate("each => each.scrollIntoView({behavior: 'instant'})")
    return diagram


@pytest.mark.parametrize("query", ["strict mode", TRACEBACK], ids=["words", "traceback"])
def test_a_search_comes_back_after_back_and_reload(page, query):
    page.goto("/search/")
    page.locator("#query").fill(query)
    found = page.locator("#results :is(.hits, .cause) a").first
    found.click()
    page.wait_for_url(lambda url: "/search/" not in url)
    for move in (page.go_back, page.reload):
        move()
        expect(page.locator("#query")).to_have_value(query)
        expect(found).to_be_visible()


def test_the_headers_search_comes_back_too(page):
    page.goto("/labs/")
    box = page.locator(".site-search input")
    assert box.evaluate(FITS_ITS_PLACEHOLDER)
    box.fill("strict mode")
    page.locator("#suggestions a").first.click()
    page.wait_for_url(lambda url: "/labs/" not in url)
    page.go_back()
    expect(box).to_have_value("strict mode")


def test_tabbing_through_the_dialect_switch_leaves_the_page_where_it_is(new_page):
    page = new_page(reduced_motion="reduce")
    page.goto(LESSON)
    page.evaluate("scrollTo(0, 3000)")
    page.locator("#dialect-openai-chat").evaluate("link => link.focus({preventScroll: true})")
    for _ in range(4):
        page.keyboard.press("Tab")
    expect(page.locator("#dialect-bedrock")).to_be_focused()
    assert page.evaluate("scrollY") == 3000


@pytest.mark.parametrize("width", [320, 360])
def test_every_dialect_and_the_placeholder_fit_a_narrow_phone(new_page, width):
    page = new_page(viewport={"width": width, "height": 640})
    for path in (LESSON, "/", "/playground/scenarios/round-trip/"):
        page.goto(f"{path}?dialect=openai-responses")
        switch = page.locator(".dialect-switch")
        assert switch.evaluate("each => each.scrollWidth <= each.clientWidth"), path
        assert switch.bounding_box()["height"] < 50, path
    page.goto("/search/")
    assert page.locator("#query").evaluate(FITS_ITS_PLACEHOLDER)


def test_the_main_diagram_plays_once_on_arrival(page):
    page.clock.install()
    page.goto(LESSON)
    diagram = scroll_to_diagram(page)
    expect(diagram.locator(".seq-play")).to_have_text("Pause")
    page.clock.run_for(120_000)
    slider = diagram.get_by_role("slider")
    last = slider.get_attribute("max")
    expect(slider).to_have_value(last)
    page.evaluate("scrollTo({top: 0, behavior: 'instant'})")
    scroll_to_diagram(page)
    page.clock.run_for(2000)
    expect(slider).to_have_value(last)


def test_with_reduced_motion_the_diagram_waits(new_page):
    page = new_page(reduced_motion="reduce")
    page.goto(LESSON)
    diagram = scroll_to_diagram(page)
    page.wait_for_timeout(1200)
    assert diagram.locator(".seq-play").inner_text() == "Play"


def test_back_after_signing_out_shows_nothing_that_was_typed(page):
    page.goto("/account/sign-up/")
    page.get_by_label("Name").fill("Back Button")
    page.get_by_label("E-mail address").fill("back@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Make my account").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_text("You are signed out")).to_be_visible()
    while "sign-up" not in page.url:
        page.go_back()
    expect(page.get_by_label("E-mail address")).to_have_value("")
    expect(page.get_by_label("Name")).to_have_value("")
