from playwright.sync_api import expect

LESSON = "/lessons/the-loop-in-production/"
TOP = "element => element.getBoundingClientRect().top"


def test_a_framework_swaps_in_place_and_outlasts_a_reload(page):
    page.goto(f"{LESSON}?framework=vercel#in-your-framework")
    entry, heading = page.locator("#framework-entry"), page.locator("#in-your-framework")
    page.evaluate("window.isSamePage = true")

    page.click("#framework-strands")
    expect(entry).to_contain_text("limit_turns")
    expect(page.locator("#framework-strands")).to_be_focused()
    assert page.evaluate("window.isSamePage")

    before = heading.evaluate(TOP)
    page.click("#dialect-gemini")
    expect(page.locator("#switch-status")).to_contain_text("Gemini")
    page.wait_for_selector("body:not(.changing-dialect)")
    assert abs(heading.evaluate(TOP) - before) < 3

    page.reload()
    expect(entry).to_contain_text("limit_turns")


def test_without_scripts_a_framework_changes_and_stays_in_view(new_page):
    page = new_page(java_script_enabled=False)
    page.goto(LESSON)
    page.click("#framework-openai-agents")
    expect(page.locator("#framework-entry").get_by_text("MaxTurnsExceeded")).to_be_in_viewport()
