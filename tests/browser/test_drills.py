from playwright.sync_api import expect

from courseapp.engine.providers import DIALECTS
from courseapp.learn.drills.generating import SHORT, make_drill
from tests.browser.accessibility import assert_accessible

DRILL = next(
    drill
    for seed in range(100)
    if (drill := make_drill(SHORT, DIALECTS["openai-chat"], seed)).kind.id == "wrong-id"
)


def test_a_drill_is_answered_and_left_by_keyboard_alone(page):
    page.goto(DRILL.url)
    expect(page.locator("form.drill")).to_be_focused()
    places = page.locator("[name=place]").evaluate_all("all => all.map(each => each.value)")
    assert_accessible(page)

    page.keyboard.type("j" * (places.index(max(DRILL.faulty_places)) + 2) + "k")
    page.keyboard.type(str(DRILL.options.index(DRILL.kind) + 1) + "\n")

    expect(page.locator("#verdict.good")).to_contain_text("quotes the wrong id")
    assert_accessible(page)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Check")).to_be_visible()
