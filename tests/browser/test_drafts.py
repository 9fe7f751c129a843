"""Nothing typed into a question is lost: on Back, in a second tab, or across a sign-in."""

from playwright.sync_api import expect

from courseapp.learn.quizzes.kinds import Write
from tests.browser.answering import check, enter, first_of
from tests.school.accounts.people import PASSWORD

QUESTION, CHECKPOINT = first_of(Write)


def box(page):
    return page.locator(f"#{QUESTION.field}")


def field(page):
    return box(page).get_by_role("textbox")


def type_and_save(page, text):
    with page.expect_response("**/draft/"):
        field(page).fill(text)
    expect(page.locator(f"#{CHECKPOINT.anchor}")).to_contain_text("Draft saved")


def second_tab(page, url=CHECKPOINT.url):
    tab = page.context.new_page()
    tab.goto(url)
    return tab


def test_back_shows_the_exam_as_it_was_left(page):
    page.goto("/exam/")
    page.get_by_role("button", name="Start the exam").click()
    choices = page.locator(".options > :first-child input")
    with page.expect_response("**/draft/"):
        choices.nth(0).check()
    choices.nth(1).check()
    page.get_by_role("link", name="Glossary").click()
    page.go_back()
    with page.expect_response("**/draft/"):
        choices.nth(2).check()
    page.reload()
    expect(page.locator(".options input:checked")).to_have_count(3)


def test_a_second_tab_keeps_up_with_drafts_and_with_marks(page):
    page.goto(CHECKPOINT.url)
    tab = second_tab(page)
    type_and_save(page, "{ first")
    expect(field(tab)).to_have_value("{ first")
    type_and_save(tab, "{ first, second")
    expect(field(page)).to_have_value("{ first, second")
    enter(page, QUESTION, QUESTION.solution())
    check(page, CHECKPOINT)
    expect(box(tab).locator(".feedback.good")).to_be_visible()


def test_a_page_that_missed_a_newer_draft_asks_which_to_keep(page):
    page.goto(CHECKPOINT.url)
    # As on another device, which no message between tabs reaches.
    page.context.add_init_script("BroadcastChannel.prototype.postMessage = () => {}")
    other = second_tab(page)
    type_and_save(other, "{ newer")
    field(page).fill("{ stale")
    page.get_by_role("button", name="Use the saved one").click()
    expect(field(page)).to_have_value("{ newer")
    type_and_save(other, "{ newer still")
    field(page).fill("{ mine")
    page.get_by_role("button", name="Keep this one").click()
    expect(page.locator(".conflict")).to_be_hidden()
    other.reload()
    expect(field(other)).to_have_value("{ mine")


def test_a_question_follows_the_switch_until_it_is_begun(page):
    page.goto(CHECKPOINT.url)
    page.locator("#dialect-gemini").click()
    expect(box(page)).to_contain_text("functionCall")
    [answer] = QUESTION.in_dialect("anthropic").solution()
    field(page).fill(answer)
    page.locator("#dialect-anthropic").click()
    expect(box(page)).to_contain_text("You began this in Gemini")
    check(page, CHECKPOINT)
    expect(box(page).locator(".feedback.bad")).to_be_visible()
    box(page).get_by_role("button", name="Change to Anthropic").click()
    expect(box(page)).to_contain_text("Request 2 · Anthropic")
    expect(box(page).locator(".feedback")).to_be_hidden()
    expect(field(page)).to_have_value(answer)
    check(page, CHECKPOINT)
    expect(box(page).locator(".feedback.good")).to_be_visible()


def test_a_tab_opened_before_signing_in_can_still_save_and_submit(page):
    # The page saves the reading place, and sign-up then asks whose that is.
    with page.expect_response("**/reading/"):
        page.goto(CHECKPOINT.url)
    tab = second_tab(page, "/account/sign-up/")
    tab.get_by_label("Yes, add it to my account").check()
    tab.get_by_label("Name").fill("Two Tabs")
    tab.get_by_label("Password").fill(PASSWORD)
    tab.get_by_role("button", name="Make my account").click()
    expect(tab.get_by_text("Signed in as")).to_be_visible()
    type_and_save(page, *QUESTION.solution())
    check(page, CHECKPOINT)
    expect(box(page).locator(".feedback.good")).to_be_visible()
