from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.running import ending, give_python_to, press, run
from tests.browser.test_lesson_page import switch_to


def cell_with(page, code):
    key = page.locator("[data-snippet]", has_text=code).get_attribute("data-snippet")
    return page.locator(f'[data-snippet="{key}"]')


def test_a_reader_predicts_runs_and_mends(page, server):
    give_python_to(server)
    asked = []
    page.context.on("request", lambda request: asked.append(request.url))
    page.goto("/lessons/round-trip/?dialect=anthropic")
    bill = page.locator("#predict-twenty-requests")
    press(bill, "Skip")
    expect(bill).to_contain_text("20 requests: 115,000 tokens")
    assert [url for url in asked if f"{server.url}/runner/" in url] == []

    cell, mend = cell_with(page, "reversed(calls)"), page.locator("#mend-the-pairing")
    prediction = page.locator("#predict-zipped-results")
    expect(cell.get_by_role("button", name="Run")).to_be_hidden()
    expect(mend).to_be_hidden()
    prediction.get_by_label("refuses the request").check()
    switch_to(page, "gemini")
    press(prediction, "Predict and run")
    assert "B2 has 4 units" in ending(cell)[1]
    expect(prediction).to_contain_text("You said: The provider refuses")
    expect(prediction.locator(".activity-outcome")).to_be_focused()
    expect(mend.get_by_role("status")).to_be_empty()

    run(cell, "print('A7 has 4 units')")
    expect(mend).to_contain_text("Not yet.")
    mend.get_by_text("Solution").click()
    press(mend, "Use it and run")
    expect(mend).not_to_contain_text("Not yet.")
    assert "A7 has 4 units" in ending(cell)[1]
    expect(mend).to_contain_text("Done.")

    by_hand = cell_with(page, "exactly as it came")
    source = by_hand.locator(".code").first.text_content()
    run(by_hand, source.replace("contents.append(reply)", ""))
    expect(page.locator("#drop-the-call")).to_contain_text("Done.")
    expect(page.locator("#lie-to-the-model")).not_to_contain_text("Done.")
    assert_accessible(page)

    page.reload()
    expect(prediction).to_contain_text("You said: The provider refuses")
    expect(mend).to_contain_text("Done.")


def test_a_reader_reviews_a_refund_in_the_lesson(page):
    page.goto("/lessons/your-runtime/")
    desk = page.locator(".review-desk")
    desk.get_by_label("The edited arguments").fill('{"order_id": "1043", "amount": 7}')
    desk.get_by_label("The edited arguments").press("Enter")
    expect(desk).to_contain_text("a reviewer edited this call")
    desk.get_by_label("Your reason").press("Enter")
    expect(desk).to_contain_text("the reviewer rejected it")
    press(desk, "Accept")
    expect(desk.locator(".review-outcome")).to_contain_text("18")
