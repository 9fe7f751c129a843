import secrets

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.school.accounts.people import PASSWORD

LAB = """{"format": "function-calling-deep-dive/progress", "version": 1,
"attempts": [], "exams": [], "reading": [],
"achievements": [{"kind": "lab", "slug": "round-trip", "earned_at": "2024-01-31T09:30:00Z"}]}"""


def import_file(page, text):
    file = {"name": "progress.json", "mimeType": "application/json", "buffer": text.encode()}
    page.get_by_label("Import").set_input_files(file)
    page.get_by_role("button", name="Import progress").click()


def test_progress_follows_an_account_to_a_phone_and_leaves_on_signing_out(page, new_page):
    name = f"<b>Zoë</b> {secrets.token_hex(4)}"
    page.goto("/account/")
    import_file(page, LAB[:-9])
    expect(page.locator("#file-error")).to_contain_text("cut short")
    expect(page.get_by_label("Import")).to_be_focused()
    assert_accessible(page)
    import_file(page, LAB)

    page.get_by_role("link", name="Make an account").click()
    page.get_by_label("Name").fill(name)
    page.get_by_label("Yes, add it").check()
    page.get_by_label("Password").fill("short")
    page.keyboard.press("Enter")
    expect(page.get_by_text("This password is too short")).to_be_visible()
    expect(page.get_by_label("Password")).to_be_focused()
    assert_accessible(page)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name=name)).to_be_visible()
    assert_accessible(page)

    phone = new_page(viewport={"width": 360, "height": 740}, java_script_enabled=False)
    phone.goto("/account/sign-in/")
    phone.get_by_label("Name or e-mail address").fill(name.upper())
    phone.get_by_label("Password").fill(PASSWORD)
    phone.get_by_role("button", name="Sign in").click()
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Export progress").click()
    assert '"slug": "round-trip"' in download.value.path().read_text()

    page.evaluate("localStorage.setItem('draft', 'mine')")
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_text("You are signed out")).to_be_visible()
    assert page.evaluate("localStorage.length") == 0
    page.go_back()
    expect(page.get_by_text("You are signed out")).to_be_hidden()
    expect(page.get_by_role("heading", name="You do not need an account")).to_be_visible()
    assert "Zoë" not in page.content()


def test_an_error_page_is_accessible(page):
    assert page.goto("/nowhere/").status == 404

    assert_accessible(page)
