import pytest
from playwright.sync_api import expect

from courseapp.practice.labs.content import load_labs
from tests.browser.accessibility import assert_accessible
from tests.browser.running import (
    FORBIDDEN_PATHS,
    ending,
    give_python_to,
    javascript_reaching,
    open_lab,
    press,
    run,
    type_in,
)


@pytest.mark.parametrize("lab", load_labs().values(), ids=load_labs())
@pytest.mark.parametrize(("language", "suffix"), [("Python", "py"), ("JavaScript", "mjs")])
def test_the_starter_fails_and_the_solution_passes_in_the_page(page, server, lab, language, suffix):
    if language == "Python":
        give_python_to(server)
    cell = open_lab(page, lab.slug, language)
    state, printed = run(cell)
    assert (state, "HTTP 400: " in printed) == ("failed", True), printed
    expect(page.locator(".check").first).to_have_class("check failed")

    state, printed = run(cell, lab.program(f"solution.{suffix}", "openai-chat"))
    assert (state, "You have passed" in printed) == ("done", True), printed
    expect(page.locator("#lab-earned")).to_have_text("Passed")


def test_the_editor_indents_undoes_and_lets_the_keyboard_out(page):
    cell = open_lab(page, language="Python")
    area = cell.get_by_label("Code", exact=True)
    area.fill("")
    page.keyboard.type("if a:\nb = 'x'\n")
    expect(area).to_have_value("if a:\n    b = 'x'\n    ")
    expect(cell.locator(".code .k, .code .s")).to_have_text(["if", "'x'"])
    for keys, value in [
        (["Backspace"], "if a:\n    b = 'x'\n"),
        (["Control+a", "Tab"], "    if a:\n        b = 'x'\n"),
        (["Control+z"], "if a:\n    b = 'x'\n"),
        (["Control+a", "Shift+Tab"], "if a:\nb = 'x'\n"),
    ]:
        for key in keys:
            page.keyboard.press(key)
        expect(area).to_have_value(value)
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(cell.get_by_role("button", name="Run")).to_be_focused()

    press(cell, "Reset")
    expect(area).to_have_value(
        load_labs()["round-trip"].program("starter.py", "openai-chat").rstrip()
    )
    area.press("Control+z")
    expect(area).to_have_value("if a:\nb = 'x'\n")
    assert_accessible(page)


def test_on_a_phone_the_draft_is_kept_and_downloads_with_the_learners_address(new_page):
    page = new_page(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
    cell = open_lab(page)
    type_in(cell, 'const url = "PASTE YOUR BASE URL HERE";\n')
    press(cell, "Indent")
    page.reload()
    with page.expect_download() as download:
        press(cell, "Download")
    url = page.get_by_label("Base URL for the SDK").input_value().removesuffix("/v1")
    assert download.value.suggested_filename == "lab1.mjs"
    assert download.value.path().read_text() == f'const url = "{url}";\n  '
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_javascript_ends_as_it_would_in_node_or_at_a_limit(page):
    page.clock.install()
    cell = open_lab(page)
    late = "(async () => { await new Promise(r => setTimeout(r, 300)); console.log({a: 1}) })()"
    assert run(cell, late) == ("done", '{\n  "a": 1\n}\n')
    assert run(cell, "\n\nnull.x")[1].endswith("at line 3\n")
    assert run(cell, "\nlet = = 1")[1].endswith("at line 2\n")
    assert run(cell, "Promise.reject(new Error('lost'))") == (
        "failed",
        "Error: lost\n    at line 1\n",
    )
    run(cell, "while (true) await fetch('/mock/v1/models')")
    expect(cell).to_contain_text("A run may make 100 requests.")

    type_in(cell, "while (true);")
    press(cell, "Run")
    expect(cell.locator("[data-run-state]")).to_have_attribute("data-run-state", "running")
    page.clock.fast_forward(30_000)
    assert ending(cell) == ("failed", "")
    expect(cell).to_contain_text("A run may last 30 seconds.")


def test_code_reaches_the_apis_but_no_page_and_no_other_server(browser, server, neighbour):
    other, asked = neighbour
    blocked = [*FORBIDDEN_PATHS, f"{other}/mock/v1/models"]
    # Not `new_page`, for which a refusal under the policy is a failure.
    with browser.new_page(base_url=server.url) as page:
        cell = open_lab(page)
        reaching = javascript_reaching(["/mock/v1/models", *blocked], f"{other}/module.js")
        _, printed = run(cell, reaching)
        for source in ('import A from "openai";', 'import "node:fs";', 'require("fs");'):
            assert "cannot import or require" in run(cell, source)[1]
    assert printed.split() == ["yes"] + ["no"] * (len(blocked) + 2)
    assert asked == []


def test_a_program_that_talks_to_the_mock_is_told_that_nothing_was_graded(page):
    cell = open_lab(page)
    solution = load_labs()["round-trip"].program("solution.mjs", "openai-chat")
    run(cell, solution.replace("process.env.LAB_URL", "`${location.origin}/mock`"))
    expect(cell).to_contain_text("/mock/v1/chat/completions, which this lab does not grade")
    run(cell, solution)
    expect(page.locator("#lab-earned")).to_have_text("Passed")
    expect(cell).not_to_contain_text("does not grade")
