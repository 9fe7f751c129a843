"""A learner's code is theirs: in another tab, offline, after signing out, and to nobody else."""

from playwright.sync_api import expect

from tests.browser.running import open_lab, press, type_in
from tests.school.accounts.people import PASSWORD

LAB = "/labs/round-trip/"


def code(page):
    return page.locator(".lab-code .runnable:visible").get_by_label("Code", exact=True)


def type_and_save(page, source):
    with page.expect_response("**/runner/drafts/"):
        code(page).fill(source)
    expect(page.locator(".draft-status:visible")).to_have_text("Draft saved")


def stored(page):
    drafts = page.request.get("/runner/drafts/").json()["drafts"]
    return {key: draft["source"] for key, draft in drafts.items()}


def test_code_survives_back_a_second_tab_and_a_lost_connection(page):
    open_lab(page)
    code(page).fill("// left at once")
    page.get_by_role("link", name="Glossary").click()
    page.go_back()
    expect(code(page)).to_have_value("// left at once")

    tab = page.context.new_page()
    open_lab(tab)
    type_and_save(tab, "// second tab")
    expect(code(page)).to_have_value("// second tab")

    tab.route("**/runner/drafts/", lambda route: route.abort())
    code(tab).fill("// offline")
    expect(tab.get_by_text("Not saved yet")).to_be_visible()
    tab.context.set_offline(True)
    tab.close()
    page.context.set_offline(False)
    page.reload()
    expect(code(page)).to_have_value("// offline")
    expect(page.get_by_text("Draft saved")).to_be_visible()
    assert stored(page) == {"lab:round-trip:javascript": "// offline"}


def test_a_page_that_missed_newer_code_asks_which_to_keep(page):
    page.context.add_init_script("BroadcastChannel.prototype.postMessage = () => {}")
    open_lab(page)
    open_lab(other := page.context.new_page())
    type_and_save(other, "// newer")
    code(page).fill("// stale")
    press(page, "Use the saved one")
    expect(code(page)).to_have_value("// newer")
    type_and_save(other, "// newer still")
    code(page).fill("// mine")
    press(page, "Keep this one")
    expect(page.locator(".conflict")).to_be_hidden()
    assert stored(page) == {"lab:round-trip:javascript": "// mine"}


def test_code_from_the_last_release_follows_its_author_and_not_the_browser(page):
    page.goto("/glossary/")
    page.evaluate("localStorage.setItem('code:lab:round-trip:python', '# from 0.2.0')")
    with page.expect_response(lambda reply: reply.request.method == "POST"):
        page.reload()
    assert page.evaluate("localStorage.getItem('code:lab:round-trip:python')") is None

    page.goto("/account/sign-up/")
    expect(page.get_by_text("1 edited program")).to_be_visible()
    page.get_by_label("Yes, add it to my account").check()
    page.get_by_label("Name").fill("Old Code")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Make my account")
    press(page, "Sign out")
    page.goto(LAB)
    expect(page.locator(".lab-code .runnable:visible")).to_contain_text("TODO")
    assert "0.2.0" not in page.content() + page.evaluate("JSON.stringify(localStorage)")

    page.goto("/account/sign-in/")
    page.get_by_label("Name").fill("Old Code")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    page.goto(LAB)
    expect(code(page)).to_have_value("# from 0.2.0")


def test_reset_never_appears_where_stop_was(page):
    cell = open_lab(page)
    type_in(cell, "while (true);")
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        press(cell, "Run")
        stop = cell.get_by_role("button", name="Stop").bounding_box()
        press(cell, "Stop")
        expect(cell).to_contain_text("Stopped")
        reset = cell.get_by_role("button", name="Reset").bounding_box()
        assert reset["x"] > stop["x"] + stop["width"]
