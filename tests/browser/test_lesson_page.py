import pytest
from playwright.sync_api import expect

from courseapp.engine.providers import DIALECTS
from courseapp.learn.course.lessons import lesson_folders
from tests.browser.accessibility import assert_accessible

LESSONS = [f"/lessons/{folder.name[3:]}/" for folder in lesson_folders()]
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
TOP = "element => element.getBoundingClientRect().top"


def switch_to(page, dialect):
    # Playwright's own click would scroll the sticky bar into view, and move the page.
    page.locator(f"#dialect-{dialect}").evaluate(
        "link => { link.focus({preventScroll: true}); link.click() }"
    )
    expect(page.locator(f"#dialect-{dialect}")).to_have_attribute("aria-current", "true")
    expect(page.locator(".changing-dialect")).to_have_count(0)


def test_changing_dialect_keeps_the_place_the_step_and_unsent_answers(page):
    page.goto(f"{LESSONS[0]}?dialect=openai-chat")
    page.route("**/draft/**", lambda route: route.abort())
    answer = page.locator(".sheet textarea").first
    answer.fill('{"half": ')
    page.locator(".seq").first.get_by_role("button", name="Next").click()
    heading = page.locator("h2").nth(-3)
    heading.evaluate("element => element.scrollIntoView()")
    before = heading.evaluate(TOP)

    switch_to(page, "bedrock")

    assert heading.evaluate(TOP) == pytest.approx(before, abs=2)
    expect(page.locator("#dialect-bedrock")).to_be_focused()
    expect(answer).to_have_value('{"half": ')
    expect(page.locator(".seq").first.get_by_role("slider")).to_have_value("2")
    expect(page.locator(".seq").first).to_contain_text("toolUseId")
    page.reload()
    expect(page.locator("#dialect-bedrock")).to_have_attribute("aria-current", "true")


def test_changing_dialect_keeps_a_figures_settings(page):
    page.goto(LESSONS[1])
    tab = page.locator(".has-choice input[type=radio]").last
    tab.check()
    switch_to(page, "gemini")
    expect(tab).to_be_checked()


def test_a_failed_change_of_dialect_leaves_the_lesson_and_can_be_retried(page):
    page.goto(LESSONS[0])
    page.context.set_offline(True)
    page.click("#dialect-gemini")
    expect(page.locator("#failure")).to_be_visible()
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#dialect-gemini")).to_have_attribute("aria-current", "true")
    expect(page.locator("h1")).to_have_count(1)


def test_without_scripts_a_figure_changes_dialect_and_stays_in_view(new_page):
    page = new_page(java_script_enabled=False)
    page.goto(LESSONS[0])
    figure = page.locator("figure.excerpt:has(.other-dialects)").last
    figure.locator(".other-dialects").get_by_role("link", name="Anthropic").click()
    expect(page.locator("#dialect-anthropic")).to_have_attribute("aria-current", "true")
    expect(figure).to_be_in_viewport()
    expect(figure).to_contain_text("tool_use_id")
    expect(page.locator("#switch")).not_to_be_in_viewport()


def test_the_contents_follow_the_scroll(page):
    page.goto(LESSONS[0])
    page.locator("#recap").evaluate("element => element.scrollIntoView()")
    expect(page.locator("#contents [aria-current]")).to_have_attribute("href", "#recap")


def test_a_term_is_defined_on_hover_and_on_focus(page):
    page.goto(LESSONS[0])
    term, definition = page.locator("a.term").first, page.get_by_role("tooltip")
    term.hover()
    expect(definition).to_contain_text(term.get_attribute("data-definition").split("`")[0])
    page.mouse.move(0, 300)
    expect(definition).to_be_hidden()
    term.focus()
    expect(definition).to_be_visible()
    page.keyboard.press("Escape")
    expect(definition).to_be_hidden()


def test_on_a_phone_a_tap_defines_a_term_and_the_contents_are_in_reach(new_page):
    page = new_page(**PHONE)
    page.goto(LESSONS[0])
    page.locator("a.term").first.tap()
    expect(page.get_by_role("tooltip")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Contents").tap()
    page.locator("#contents").get_by_role("link", name="Recap").tap()
    expect(page.locator("#contents")).to_be_hidden()
    expect(page.locator("#recap")).to_be_in_viewport()


def test_a_snippet_is_copied_with_this_servers_address(new_page, server):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(LESSONS[0])
    snippet = page.locator(".snippet", has_text="/mock").first
    snippet.get_by_role("button", name="Copy").click()
    expect(snippet.get_by_role("button").first).to_have_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert f"{server.url}/mock" in copied
    compile(copied, "clipboard", "exec")


def test_an_error_pasted_into_the_header_leads_to_its_cause_by_keyboard(page):
    page.goto("/glossary/")
    page.keyboard.press("/")
    page.keyboard.insert_text("BadRequestError: No tool output found for function call call_9x.")
    expect(page.locator("#suggestions a").first).to_contain_text("A call has no result")
    assert_accessible(page)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#rule-unanswered-call")).to_be_in_viewport()


def test_a_traceback_too_long_for_a_url_still_finds_its_cause(page):
    page.goto("/glossary/")
    frames = 'File "/srv/agent/loop.py", line 41, in step ' * 2000
    page.fill(".site-search input", f"{frames} tools: Tool names must be unique.")
    page.keyboard.press("Enter")
    expect(page.locator(".search-page .cause").first).to_contain_text("Two tools share a name")


@pytest.mark.parametrize("url", LESSONS)
def test_a_first_load_is_at_most_120_kb_in_every_dialect(new_page, url):
    for dialect in DIALECTS:
        page = new_page()
        page.goto(f"{url}?dialect={dialect}", wait_until="networkidle")
        total = sum(page.evaluate("performance.getEntries().map((each) => each.transferSize ?? 0)"))
        assert 20_000 < total <= 120_000, dialect
        page.close()


@pytest.mark.parametrize(
    "url",
    [*LESSONS, "/glossary/", "/reference/", "/search/", "/search/?q=Tool+names+must+be+unique"],
)
def test_a_page_is_accessible_and_fits_a_phone(page, url):
    page.goto(url)
    assert_accessible(page)
    page.set_viewport_size(PHONE["viewport"])
    assert page.evaluate("document.documentElement.scrollWidth") == 360
