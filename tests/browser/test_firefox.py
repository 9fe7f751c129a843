"""A short tour in a second browser. It needs only `visit` and `evaluate` of its driver."""

import json
import os
import time
from contextlib import suppress

import pytest

from courseapp.learn.quizzes.kinds import Write
from courseapp.practice.labs.content import load_labs
from tests.browser import firefox
from tests.browser.answering import first_of
from tests.browser.running import FORBIDDEN_PATHS, give_python_to, javascript_reaching

# Each script can use these.
HELPERS = """
const until = async (what, find) => {
  for (const end = Date.now() + 200_000; Date.now() < end; ) {
    if (find()) return find();
    await new Promise((resume) => setTimeout(resume, 50));
  }
  throw new Error(`No ${what} in: ${document.querySelector("main").innerText.slice(0, 2000)}`);
};
const find = (selector, text = "", root = document) => until(`${selector} ${text}`, () =>
  [...root.querySelectorAll(selector)].find((found) => found.textContent.includes(text)));
const fill = (field, value) => {
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
};
const run = async (cell, source) => {
  if (source) fill(await find("textarea", "", cell), source);
  const ended = new Promise((resolve) => cell.addEventListener("run-ended", resolve));
  cell.querySelector("[data-code=run]").click();
  const { status, output } = (await ended).detail;
  return [status, output || cell.querySelector(".run-output").textContent];
};
"""


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    if not firefox.PROGRAM:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("NO FIREFOX FOUND: the tour did not run")
    with firefox.open_firefox(tmp_path_factory.mktemp("firefox")) as opened:
        yield opened


@pytest.fixture
def at(driver, server):
    """Opens a path, if given, and runs a script there."""

    def run(path, script, *arguments):
        if path:
            driver.visit(server.url + path)
        loaded = 'await until("load", () => document.readyState === "complete");'
        body = f"{HELPERS} return (async () => {{ {loaded} {script} }})();"
        return driver.evaluate(body, *arguments)

    return run


def test_a_lesson_its_diagram_and_run(at, server):
    give_python_to(server)
    steps = at(
        "/lessons/round-trip/",
        """
        const diagram = await find(".book-text .seq");
        const step = () => [...diagram.querySelectorAll(".seq-steps > *")]
          .findIndex((shown) => shown.hasAttribute("aria-current"));
        const rows = diagram.querySelectorAll(".seq-row");
        rows[2].dispatchEvent(new MouseEvent("click", { bubbles: true }));
        await until("third step", () => step() === 2);
        return rows.length;
        """,
    )
    assert steps > 2
    status, printed = at(
        None,
        """
        const cell = [...document.querySelectorAll("[data-snippet]")][2];
        const result = await run(cell);
        await find(".seq-row", "", cell);
        return result;
        """,
    )
    assert (status, "4 units" in printed) == ("Done", True), printed


def test_a_checkpoint(at):
    question, checkpoint = first_of(Write)
    script = """
        const [id, answer] = arguments;
        fill(await find(`#${id} textarea`), answer);
        const form = document.getElementById(id).closest("form");
        await find(".sheet-status", "Draft saved", form);
        form.querySelector(".button.primary").click();
        return (await find(`#${id} .feedback`)).className;
        """
    assert "good" in at(checkpoint.url, script, question.field, *question.solution())


@pytest.mark.parametrize(("language", "suffix"), [("python", "py"), ("javascript", "mjs")])
def test_a_lab_and_what_its_code_cannot_reach(at, server, neighbour, language, suffix):
    give_python_to(server)
    other, asked = neighbour
    script = f'return run(await find(".runnable[data-language={language}]"), arguments[0]);'
    solution = load_labs()["round-trip"].program(f"solution.{suffix}", "openai-chat")
    status, printed = at("/labs/round-trip/", script, solution)
    assert (status, "You have passed" in printed) == ("Done", True), printed
    at(None, 'await find("#lab-status", "All 4 passed"); await find(".draft-status", "saved");')

    urls = [*(server.url + path for path in ["/mock/v1/models", *FORBIDDEN_PATHS]), other]
    reaching = {
        "python": f"""from urllib.request import urlopen
for url in {urls}:
    try: print("yes" if urlopen(url) else "")
    except OSError: print("no")""",
        "javascript": javascript_reaching(urls, f"{other}/module.js"),
    }
    first, *rest = at(None, script, reaching[language])[1].split()
    assert (first, set(rest), asked) == ("yes", {"no"}, [])
    assert len(rest) >= len(urls) - 1
    if language == "javascript":
        for source in ('import OpenAI from "openai";', 'import fs from "node:fs";'):
            assert "cannot import" in at(None, script, source)[1]


def test_a_playground_review(at, driver):
    at(
        "/playground/",
        """
        const prompt = await find("[name=prompt]");
        fill(prompt, "Refund 18 on order 1043.");
        setTimeout(() => prompt.form.requestSubmit(), 100);
        """,
    )
    wait_to_leave(driver, "/playground/")
    at(None, '(await find("button", "Accept")).click(); await find("main", "has been refunded");')


def test_a_paste(at):
    orphan = {"role": "tool", "tool_call_id": "call_1", "content": "4"}
    body = {"model": "mock", "messages": [{"role": "user", "content": "Hi"}, orphan]}
    script = """
        const box = await find("textarea[name=text]");
        fill(box, arguments[0]);
        box.form.requestSubmit();
        return (await find("a[href*='rule-']")).hash;
        """
    assert at("/inspector/", script, json.dumps(body)) == "#rule-orphan-result"


def wait_to_leave(driver, path):
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        with suppress(AssertionError):
            state = driver.evaluate("return [location.pathname, document.readyState];")
            if state and state[0] != path and state[1] == "complete":
                return
        time.sleep(0.1)
    pytest.fail(f"The browser is still at {path}")
