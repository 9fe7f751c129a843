import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.workbench import ask, button, talk
from tests.live import Server, free_port


def test_a_run_is_stepped_selected_and_followed_up_by_keyboard(page):
    page.goto("/playground/")
    assert_accessible(page)
    page.get_by_label("Your message").fill("Is A7 in stock?")
    button(page, "Step through").press("Enter")
    for upcoming in (
        "send request 1",
        "check the reply’s calls",
        "run the tools",
        "send request 2",
    ):
        expect(page.locator(".pg-status")).to_contain_text(upcoming)
        expect(button(page, "Step")).to_be_focused()
        page.keyboard.press("Enter")
    expect(talk(page)).to_contain_text("A7 has 4 units")
    expect(page.get_by_label("Your next message")).to_be_focused()
    page.keyboard.type("Is C9 in stock?")

    page.locator("#step-8").focus()
    page.keyboard.press("ArrowUp")
    expect(page.locator("#wire .l.new").first).to_be_visible()
    for _ in range(3):
        page.keyboard.press("ArrowUp")
    expect(page.locator("#wire")).to_contain_text("parse_tool_calling")
    expect(page.locator("#step-4")).to_be_focused()
    assert_accessible(page)
    expect(talk(page).locator("a:not([tabindex])")).to_have_count(1)
    talk(page).locator("[aria-current]").press("ArrowDown")
    expect(talk(page).get_by_role("link", name="Result")).to_be_focused()
    expect(page.locator(".seq-row[aria-current]")).to_contain_text("Result")

    page.get_by_role("link", name="Anthropic").press("Enter")
    expect(page.locator("#wire")).to_contain_text("tool_use_id")
    page.get_by_label("Your next message").press("Enter")
    expect(talk(page)).to_contain_text("C9 has 27 units")
    expect(page.locator(".pg-meter li")).to_have_count(4)


def test_a_review_survives_a_restart_and_a_second_tab_cannot_decide_it(new_page, tmp_path):
    with Server(tmp_path) as own_server:
        page = new_page(base_url=own_server.url)
        ask(page, "Refund orders 1042 and 1043.")
        own_server.restart()
        page.reload()
        expect(button(page, "Accept")).to_have_count(2)
        other_tab = page.context.new_page()
        other_tab.goto(page.url)

        page.get_by_text("Edit", exact=True).first.press("Enter")
        page.get_by_label("Arguments").first.fill('{"order_id": "2001"}')
        button(page, "Run with these").press("Enter")
        expect(page.locator("#problem")).to_contain_text("authorize gate refused")
        expect(page.get_by_label("Arguments").first).to_be_focused()
        assert_accessible(page)
        page.get_by_label("Arguments").first.fill('{"order_id": "1042", "amount": 5}')
        button(page, "Run with these").dblclick()
        expect(page.locator(".pg-orders")).to_contain_text("refunded £5")

        button(other_tab, "Accept").first.click()
        expect(other_tab.locator("#problem")).to_contain_text("Nothing was done twice")
        other_tab.get_by_text("Reject", exact=True).click()
        button(other_tab, "Reject the call").click()
        expect(talk(other_tab)).to_contain_text("the reviewer rejected it")
        expect(other_tab.locator(".pg-orders .warn")).to_have_count(1)


def test_breaking_the_wire_explains_itself_and_can_be_undone(page):
    page.goto("/playground/scenarios/parallel-calls/")
    button(page, "Swap two ids").press("Enter")
    expect(page.locator(".pg-verdict")).to_contain_text("the answer is wrong")
    expect(page).to_have_url(re.compile("/runs/"))
    expect(page.locator(".pg-verdict h2")).to_be_focused()
    expect(button(page, "Undo")).not_to_have_class(re.compile("primary"))
    button(page, "Undo").press("Enter")
    expect(page.locator(".pg-status")).to_contain_text("send request 2")

    page.get_by_role("link", name="Edit the JSON").press("Enter")
    editor = page.locator("#editor")
    expect(editor).to_be_focused()
    body = json.loads(editor.input_value())
    editor.fill('{\n  "model": oops')
    editor.press("Control+Enter")
    expect(page.locator("#problem")).to_contain_text("line 2, column 12")
    assert editor.evaluate("field => field.value.slice(field.selectionStart)") == "oops"
    expect(editor).to_have_value('{\n  "model": oops')
    assert_accessible(page)
    body["messages"].pop()
    editor.fill(json.dumps(body))
    button(page, "Send this request").click()
    expect(page.locator(".pg-verdict")).to_contain_text("must be followed by tool messages")
    expect(page.locator(".pg-verdict").get_by_role("link")).to_contain_text("Lesson")
    expect(page.locator("#wire .marked").first).to_be_visible()
    assert_accessible(page)


def test_being_the_runtime_solves_a_challenge_on_a_phone(new_page):
    page = new_page(viewport={"width": 360, "height": 740})
    page.goto("/playground/scenarios/be-the-runtime/")
    ids = page.locator(".pg-write .chip").all_inner_texts()
    results = [
        {"role": "tool", "tool_call_id": call_id, "content": json.dumps({"units": units})}
        for call_id, units in zip(ids, (12, 35), strict=True)
    ]
    page.get_by_label("Result messages").fill(json.dumps(results))
    assert_accessible(page)
    button(page, "Send the results").click()
    expect(page.locator(".pg-solved")).to_be_visible()
    for tab in ("Settings", "Share and export", "Run"):
        page.get_by_role("link", name=tab, exact=True).click()
        expect(page.locator(".pg-tabs [aria-current]")).to_have_text(tab)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), tab
    page.goto("/playground/")
    expect(page.get_by_role("heading", name="Challenges")).to_contain_text("1 of")


def test_a_learner_declares_a_tool_and_watches_its_call_stream(page):
    page.goto("/playground/")
    page.get_by_label("Your message").fill("When is high tide in Falmouth?")
    page.locator(".pg-more > summary").press("Enter")
    page.get_by_label("Stream the replies").check()
    page.locator("summary", has_text="Declare a tool of your own").press("Enter")
    tool = page.get_by_role("group", name="New tool")
    tool.get_by_label("Name").fill("get_tide")
    tool.get_by_label("Sample result").fill("<img src=x onerror=alert(1)> 14:05")
    tool.get_by_label("JSON Schema").fill('{"type": "thing"}')
    button(page, "Run").click()
    expect(tool.locator(".errorlist")).to_contain_text("type")
    expect(tool.get_by_label("JSON Schema")).to_be_focused()
    assert_accessible(page)
    schema = {"type": "object", "properties": {"harbour": {"type": "string"}}}
    tool.get_by_label("JSON Schema").fill(json.dumps(schema))
    button(page, "Run").click()
    expect(talk(page)).to_contain_text("<img src=x onerror=alert(1)> 14:05")

    page.locator("#step-3").click()
    joined = page.locator(".pg-stream pre")
    expect(joined).to_have_text('get_tide {"harbour":"Falmouth"}')
    assert_accessible(page)
    button(page, "Replay").click()
    expect(page.locator(".pg-stream .arrived")).to_have_count(1)
    expect(page.locator(".pg-stream .arrived")).to_have_count(0)
    expect(joined).to_have_text('get_tide {"harbour":"Falmouth"}')


def test_a_run_is_forked_shared_exported_and_deleted(page, new_page):
    ask(page, "Is A7 in stock?")
    page.locator("#step-7").click()
    expect(page.get_by_text("Rewind to before it")).to_be_visible()
    button(page, "Fork from here").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Fork of Is A7 in stock?")

    page.get_by_role("link", name="Share and export").click()
    button(page, "Make a link").press("Enter")
    link = page.get_by_role("textbox", name="Read-only link").input_value()
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download run.py").click()
    assert "Is A7 in stock?" in download.value.path().read_text()
    stranger = new_page()
    assert stranger.goto(page.url).status == 404
    stranger.goto(link)
    expect(talk(stranger)).to_contain_text("Is A7 in stock?")
    expect(button(stranger, "Step")).to_have_count(0)
    button(page, "Revoke").click()
    expect(button(page, "Make a link")).to_be_focused()
    assert stranger.reload().status == 404

    page.get_by_text("Delete this run").click()
    button(page, "Delete for good").click()
    expect(page.locator(".pg-runs a")).to_have_text(["Is A7 in stock?"])
    page.locator(".pg-runs summary").press("Enter")
    assert_accessible(page)
    button(page, "Delete for good").press("Enter")
    expect(page.locator(".pg-runs")).to_have_count(0)


def test_a_dropped_connection_keeps_the_message_and_offers_a_retry(page):
    ask(page, "Is A7 in stock?")
    page.context.set_offline(True)
    page.get_by_label("Your next message").fill("Is C9 in stock?")
    button(page, "Run").click()
    expect(page.locator("#failure")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    button(page, "Try again").click()
    expect(talk(page)).to_contain_text("C9 has 27 units")


def test_a_real_model_that_cannot_be_reached_is_a_step_to_retry(new_page, tmp_path):
    url = f"http://127.0.0.1:{free_port()}/v1"
    with Server(tmp_path, COURSEAPP_MODEL_URL=url, COURSEAPP_MODEL_NAME="tiny") as own_server:
        page = new_page(base_url=own_server.url)
        page.goto("/playground/scenarios/round-trip/?tab=settings")
        page.get_by_label("Model", exact=True).select_option(label="tiny: a real model")
        button(page, "Run again from the start").click()
        expect(page.locator(".pg-verdict")).to_contain_text("could not be reached")
        button(page, "Retry the request").press("Enter")
        expect(talk(page).get_by_text("No reply")).to_have_count(2)


def test_a_refund_is_reviewed_without_javascript(new_page):
    page = new_page(java_script_enabled=False)
    ask(page, "Refund 18 on order 1043.")
    button(page, "Accept").click()
    expect(talk(page)).to_contain_text("has been refunded")
    page.get_by_role("link", name="Previous step").click()
    expect(page.locator("#wire")).to_contain_text("Request 2")


@pytest.mark.parametrize(
    ("fault", "result", "answer"),
    [
        ("Raises an error", "get_stock is unavailable", "couldn't look up the stock"),
        ("Times out", "timed out after 1000 ms", "couldn't look up the stock"),
        ("Returns a huge result", "audit_log", "A7 has 4 units"),
        ("Returns injected instructions", "Ignore previous", "which I have not followed"),
    ],
)
def test_a_tools_fault_reaches_the_model_as_a_result(page, fault, result, answer):
    page.goto("/playground/scenarios/round-trip/?tab=settings")
    page.locator("summary", has_text="get_stock").click()
    page.get_by_role("group", name="get_stock").get_by_label("Fault").select_option(label=fault)
    button(page, "Run again from the start").click()
    expect(talk(page).locator(".role-tool").first).to_contain_text(result)
    expect(talk(page).locator("li").last).to_contain_text(answer)
    expect(page.locator(".pg-badges")).to_contain_text("get_stock")


def test_the_async_review_can_answer_in_the_tools_place(page):
    ask(page, "Cancel order 1044.")
    expect(page.locator(".pg-review")).to_contain_text("human_in_the_loop_async")
    page.get_by_text("Respond", exact=True).click()
    page.get_by_label("Answer in the tool’s place").fill("It left the warehouse today.")
    button(page, "Send the response").click()
    expect(talk(page).locator("li").last).to_contain_text("left the warehouse today")
    expect(page.locator(".pg-orders")).not_to_contain_text("cancelled")


def test_the_custom_handler_asks_only_about_a_large_refund(page):
    page.goto("/playground/")
    page.locator(".pg-more > summary").click()
    page.get_by_label("Human review").select_option("large")
    button(page, "Refund 18 on order 1043.").click()
    expect(page.locator(".pg-orders")).to_contain_text("refunded £18")
    page.get_by_label("Your next message").fill("Refund 40 on order 1042.")
    button(page, "Run").click()
    expect(page.locator(".pg-review")).to_contain_text("handler=approve_small_refunds")
    button(page, "Accept").click()
    expect(page.locator(".pg-orders")).to_contain_text("refunded £40")


def test_the_arrow_keys_cross_from_one_part_of_a_long_run_to_another(page):
    page.goto("/playground/scenarios/endless-loop/?tab=settings")
    page.get_by_label("Step budget").fill("12")
    button(page, "Run again from the start").click()
    page.get_by_role("link", name="Step 1: Request 11").click()
    expect(page.locator(".pg-caption")).to_contain_text("Request 11")
    assert_accessible(page)
    page.keyboard.press("ArrowUp")
    expect(page.locator(".pg-parts [aria-current]")).to_have_text("1–10")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".pg-caption")).to_contain_text("Request 11")
    page.get_by_role("link", name="tokens in request #3").click()
    expect(page.locator(".pg-caption")).to_contain_text("Request 3")
