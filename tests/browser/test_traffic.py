import httpx
from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.engine.mock.toolbox import CHAT
from tests.engine.wire.generated import said
from tests.practice.mock_api.calling import QUESTION, asking


def connect(page):
    page.goto("/traffic/")
    page.get_by_role("button", name="Get my base URL").press("Enter")
    url = page.get_by_role("textbox", name="Your base URL").input_value()

    def send(request):
        return httpx.post(f"{url}/v1/chat/completions", json=CHAT.encode_request(request))

    return send


def test_the_page_follows_the_traffic_and_keeps_what_is_being_typed(page):
    send = connect(page)
    expect(page.get_by_text("Listening for your first request.")).to_be_visible()
    page.get_by_role("link", name="Pydantic AI").click()
    expect(page.locator("#snippet")).to_contain_text("OpenAIProvider")
    page.get_by_label("Tool", exact=True).fill("get_moon")
    page.get_by_role("button", name="Add to the queue").click()
    expect(page.locator("#queue")).to_contain_text("get_moon({})")
    page.get_by_label("Tool", exact=True).fill("half_typed")

    message = CHAT.decode_reply(send(asking()).json()).message
    assert send(asking(message, said("user", "Well?"))).status_code == 400
    expect(page.locator(".seq-row")).to_have_count(4)
    expect(page.locator(".exchanges .notice.bad")).to_contain_text("error in request 2")
    expect(page.locator(".exchanges .notice.warn")).to_contain_text("in the reply to request 1")
    expect(page.locator("#queue")).to_contain_text("Nothing is queued")
    expect(page.get_by_label("Tool", exact=True)).to_have_value("half_typed")
    assert_accessible(page)

    send(asking(messages=[said("user", "Hello")]))
    expect(page.locator("#conversation h2")).to_have_text("Hello")
    page.get_by_role("link", name=QUESTION).click()
    expect(page.locator("#conversation h2")).to_have_text(QUESTION)
    send(asking(messages=[said("user", "Good morning")]))
    expect(page.locator(".conversations li")).to_have_count(3)
    expect(page.locator("#conversation h2")).to_have_text(QUESTION)

    # The newest stays too, once it has been chosen, and so does a question that is open.
    page.get_by_role("link", name="Good morning").click()
    expect(page.locator("#conversation h2")).to_have_text("Good morning")
    page.get_by_text("Clear the journal").click()
    send(asking(messages=[said("user", "Good night")]))
    expect(page.locator(".conversations li")).to_have_count(4)
    expect(page.get_by_role("button", name="Clear it now")).to_be_visible()
    page.reload()
    expect(page.locator("#conversation h2")).to_have_text("Good morning")
    page.get_by_role("link", name="Follow the newest").click()
    expect(page.locator("#conversation h2")).to_have_text("Good night")
    page.get_by_role("link", name=QUESTION).click()

    page.get_by_role("button", name="Inspect request 2").click()
    expect(page.locator("main")).to_contain_text("unanswered-call")


def test_it_works_on_a_phone_without_javascript(new_page):
    page = new_page(java_script_enabled=False, viewport={"width": 360, "height": 740})
    send = connect(page)
    page.get_by_label("Failure", exact=True).check()
    page.get_by_label("What goes wrong").select_option("overloaded")
    page.get_by_role("button", name="Add to the queue").click()
    expect(page.locator("#queue")).to_contain_text("An overload")
    assert send(asking()).status_code == 503
    page.get_by_role("link", name="Reload to see new requests").click()
    expect(page.locator(".conversations")).to_contain_text("1 failed")
    assert page.locator("html").bounding_box()["width"] == 360
    page.get_by_text("Replace", exact=True).click()
    assert send(asking()).status_code == 200
    page.get_by_role("button", name="Replace it now").click()
    assert send(asking()).status_code == 404
    page.get_by_text("Clear the journal").click()
    page.get_by_role("button", name="Clear it now").click()
    expect(page.get_by_text("Listening for your first request.")).to_be_visible()
