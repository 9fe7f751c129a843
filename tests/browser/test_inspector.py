import json

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.engine.wire.stories import CHAT, body_of, call, findings_in, model, user

BROKEN = json.dumps(body_of(CHAT, user(), model(call("call_1")), user("Stop.")))


def test_paste_repair_download_and_convert(page):
    page.goto("/inspector/")
    assert_accessible(page)
    page.get_by_label("Request or error message").fill(BROKEN)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("heading", name="Expect a 400")).to_be_focused()

    with page.expect_download() as download:
        page.get_by_role("button", name="Download repaired.json").click()
    assert findings_in(CHAT, json.loads(download.value.path().read_text())) == []

    page.get_by_role("button", name="Gemini", exact=True).click()
    expect(page.locator("#convert")).to_contain_text("functionResponse")
    expect(page.get_by_role("button", name="Gemini", exact=True)).to_be_focused()
    assert_accessible(page)
    page.get_by_label("Start from the repaired request").uncheck()
    expect(page.locator("#convert")).not_to_contain_text("functionResponse")


def test_examples_and_files_work_on_a_phone(new_page):
    page = new_page(viewport={"width": 360, "height": 740})
    page.goto("/inspector/")
    text, file = page.get_by_label("Request or error message"), page.get_by_label("Or a file")
    page.get_by_role("link", name="Only the error").click()
    expect(page.locator("#verdict")).to_contain_text("wrong number of responses")
    assert_accessible(page)

    upload = {"name": "request.json", "mimeType": "application/json"}
    file.set_input_files({**upload, "buffer": BROKEN.encode("utf-16")})
    expect(text).to_have_value(BROKEN)
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    file.set_input_files({**upload, "buffer": b" " * 5_000_000})
    assert "courseapp inspect" in file.evaluate("input => input.validationMessage")

    text.fill(BROKEN[:90])
    page.get_by_role("button", name="Inspect").click()
    expect(page.locator("#outcome")).to_contain_text("cut off")
    expect(text).to_have_value(BROKEN[:90])


def test_the_paste_survives_an_example_and_going_back(page):
    page.goto("/inspector/")
    text = page.get_by_label("Request or error message")
    text.fill(BROKEN)
    page.get_by_role("link", name="A curl command").click()
    expect(page.locator(".verdict")).to_contain_text("Bedrock")
    expect(text).to_have_value(BROKEN)

    page.get_by_role("button", name="Inspect").click()
    page.get_by_role("link", name="See the repair").click()
    page.get_by_role("link", name="Look up unanswered-call").click()
    page.wait_for_url("**/reference/**")
    page.go_back()
    expect(text).to_have_value(BROKEN)
    expect(page.locator("#verdict")).to_contain_text("a call has no result")

    page.goto("/inspector/?again")
    expect(text).to_be_empty()


def test_it_works_without_javascript(new_page):
    page = new_page(java_script_enabled=False)
    page.goto("/inspector/?example=curl")
    page.get_by_role("button", name="Anthropic").click()
    expect(page.locator("#convert")).to_contain_text("tool_use_id")
