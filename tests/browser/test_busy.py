from playwright.sync_api import expect

from courseapp.hosting.errors import BUSY, reply


def test_a_page_that_is_told_busy_tries_again_by_itself(page, rf):
    busy = reply(rf.post("/inspector/", headers={"HX-Request": "true"}), BUSY)
    page.goto("/inspector/")
    page.route(
        "**/inspector/",
        lambda route: route.fulfill(status=503, headers=dict(busy.headers), body=busy.content),
        times=1,
    )

    page.locator("#text").fill('{"model": "x", "messages": [{"role": "user", "content": "Hi"}]}')
    page.locator("#paste .primary").click()

    expect(page.locator("#failure")).to_contain_text("will try again")
    with page.expect_response(lambda response: response.ok and response.request.method == "POST"):
        expect(page.locator("#failure")).to_be_hidden()
