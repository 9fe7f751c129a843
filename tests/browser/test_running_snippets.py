"""Python takes seconds to start, so a test here does all that it can with one page."""

import random
import shutil

import pytest
from playwright.sync_api import expect

from courseapp.engine.providers import DIALECTS
from courseapp.learn.course.helpers_api import load_helpers
from courseapp.learn.course.lessons import load_texts
from tests.browser.accessibility import assert_accessible
from tests.browser.running import ending, give_python_to, open_lab, press, run, type_in
from tests.learn.course.snippets import code_in, prints

# Puts another page's text into this one, as the dialect switch does, so that Python lives on.
SHOW_TEXT_OF = """async (url) => {
  const read = async () =>
    new DOMParser().parseFromString(await (await fetch(url)).text(), "text/html");
  for (const form of (await read()).querySelectorAll(".prediction.open form")) {
    const body = new URLSearchParams([...new FormData(form), ["skip", "1"]]);
    await fetch(form.getAttribute("action"), { method: "POST", body, redirect: "manual" });
  }
  const other = await read();
  for (const fold of other.querySelectorAll(".folded-code")) fold.open = true;
  const blocks = other.querySelectorAll(".snippet, .output");
  for (const old of document.querySelectorAll(".snippet, .output")) old.remove();
  document.querySelector(".book-text").append(...blocks);
  htmx.trigger(document.body, "htmx:oobAfterSwap");
}"""
RECORDED = """(cell) => cell.closest(".snippet").nextElementSibling
  ?.closest(".output")?.querySelector(".code").textContent"""


def snippets(page):
    return page.locator("[data-snippet]")


def switch_to(page, dialect):
    page.locator("#switch").get_by_title(DIALECTS[dialect].label).click()
    expect(page.locator("#switch-status")).to_contain_text(DIALECTS[dialect].label)


def versions_of(text):
    """The page in each dialect in which its code differs."""
    by_code = {tuple(code_in(text.blocks, dialect)): dialect for dialect in reversed(DIALECTS)}
    return [f"{text.url}?dialect={dialect}" for dialect in by_code.values()]


def test_every_snippet_with_a_run_button_prints_what_its_page_says(page, server):
    give_python_to(server)
    page.goto("/notes/structured-output/")
    ran = set()
    for url in [*(url for text in load_texts() for url in versions_of(text)), "/reference/"]:
        page.evaluate(SHOW_TEXT_OF, url)
        assert snippets(page).count(), f"{url} has nothing to run"
        # From the last, to show that none needs an earlier one to have been pressed.
        for cell in reversed(snippets(page).all()):
            if (key := cell.get_attribute("data-snippet")) not in ran:
                ran.add(key)
                state, printed = run(cell)
                assert state == "done", f"{url}: {printed}"
                assert prints(cell.evaluate(RECORDED) or "...", printed), f"{url}: {printed}"
                expect(cell.get_by_text("could not be drawn")).to_have_count(0)
    assert len(ran) > 40 + len(load_helpers())


def test_a_reader_edits_runs_breaks_and_resets_a_snippet(page, server):
    give_python_to(server)
    asked = []
    page.context.on("request", lambda request: asked.append(request.url))
    page.goto("/lessons/round-trip/", wait_until="networkidle")
    assert [url for url in asked if f"{server.url}/runner/" in url or "editor" in url] == []
    first, _, last = snippets(page).all()[:3]
    original = last.locator(".code").first.text_content()

    assert run(last) == ("done", "A7 has 4 units in stock.\n")
    expect(last.locator(".seq-row")).to_have_count(2)
    assert [url for url in asked if url.endswith(".whl")] == []

    broken = original.replace('call["id"]', '"call_other"')
    state, printed = run(last, broken)
    assert (state, printed.splitlines()[-1]) == (
        "failed",
        "urllib.error.HTTPError: HTTP Error 400: Bad Request",
    )
    expect(last.get_by_role("link", name="Look up orphan-result")).to_be_visible()
    assert_accessible(page)

    switch_to(page, "gemini")
    expect(last).to_contain_text("functionResponse")
    expect(last.locator("[data-run-state]")).to_have_count(0)
    switch_to(page, "openai-chat")
    assert ending(last) == (state, printed)

    type_in(first, "1 / 0\nget_stock = post = TOOLS = json = None")
    assert "This builds on snippet 1, above, which failed." in run(last)[1]
    assert "page’s Python does not have it" in run(first, "import openai")[1]
    assert run(first, "print('<b>é</b>', end='')\nraise SystemExit(2)") == ("failed", "<b>é</b>")
    assert "EOFError" in run(first, "input()")[1]
    reach = f"from urllib.request import urlopen\nurlopen('{server.url}/account/')"
    assert "all that code in the page may reach" in run(first, reach)[1]

    type_in(first, "while True: print('again')")
    press(first, "Run")
    expect(first).to_contain_text("Only the first 50,000 characters are shown.")
    press(first, "Stop")
    assert len(ending(first)[1]) < 51_000
    press(first, "Reset")

    page.reload()
    expect(last.get_by_label("Code", exact=True)).to_have_value(broken)
    expect(first.get_by_role("button", name="Edit")).to_be_visible()
    press(last, "Reset")
    expect(last.get_by_label("Code", exact=True)).to_have_value(original)
    expect(last).to_contain_text("Draft saved")
    page.reload()
    expect(last.get_by_role("button", name="Edit")).to_be_visible()


def test_without_the_runtime_run_says_how_to_get_it(page, server):
    shutil.rmtree(server.data_dir / "python", ignore_errors=True)
    page.goto("/reference/")
    assert run(snippets(page).first) == ("failed", "")
    expect(snippets(page).first).to_contain_text("courseapp fetch-python")


@pytest.mark.parametrize("url", ["/lessons/your-runtime/", "/reference/"])
def test_a_snippet_that_cannot_run_keeps_its_recorded_output(page, url):
    page.goto(url)
    for skip in page.locator("#predict-sibling-runs [name=skip]").all():
        skip.click()
    snippet = page.locator(".snippet", has_text="Run this one in a terminal").first
    expect(snippet).to_contain_text("It imports langgraph")
    expect(snippet.get_by_role("button")).to_have_text(["Copy"])
    expect(snippet.locator("+ .output, + .prediction .output")).to_contain_text("refund")


def test_python_starts_by_itself_after_a_first_run_and_keeps_nothing_of_edited_code(page, server):
    give_python_to(server)
    # Playwright's own console event leaves out what the browser logs for a worker.
    logged, session = [], page.context.new_cdp_session(page)
    session.on("Log.entryAdded", lambda event: logged.append(event["entry"]))
    session.send("Log.enable")
    cell = open_lab(page, language="Python")
    change = "import json, os, random\njson.dumps = None\nos.environ['X'] = 'y'\nrandom.seed(1)"
    look = "import json, os, random\nprint(json.dumps(os.getenv('X')), random.random())"
    assert run(cell, change)[0] == "done"
    state, printed = run(cell, look)
    assert (state, printed[:5]) == ("done", "null ")
    assert str(random.Random(1).random()) not in printed
    assert [entry["text"] for entry in logged if entry["level"] == "error"] == []

    with page.expect_request("**/pyodide.asm.wasm", timeout=60_000):
        page.goto("/reference/")
        snippets(page).first.scroll_into_view_if_needed()
