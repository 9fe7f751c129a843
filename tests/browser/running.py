"""Pressing Run, on a server that has Python for the browser."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from courseapp.practice.runner.runtime import pins

# Where `scripts/test` fetches it, once for every server that the tests start.
FETCHED = Path(sys.prefix) / "test-data" / "python"
FORBIDDEN_PATHS = ["/", "/account/export/", "/mock/", "/labs/round-trip/", "/runner/drafts/"]


def javascript_reaching(urls, module):
    """A program that says yes or no for each URL, for the module, and for a worker of its own."""
    return f"""
    const tell = (attempt) => attempt.then(() => "yes", () => "no").then(console.log);
    for (const url of {urls}) await tell(fetch(url));
    await tell(import("{module}"));
    await tell(new Promise((resolve, reject) => {{
      const inner = new Worker(URL.createObjectURL(new Blob(["postMessage(1)"])));
      Object.assign(inner, {{ onmessage: resolve, onerror: reject }});
    }}));
    """


def give_python_to(server):
    if not all((FETCHED / pins().version / name).exists() for name in pins().hashes):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("NO PYTHON FOR THE BROWSER: scripts/test could not fetch it")
    if not (server.data_dir / "python").exists():
        shutil.copytree(FETCHED, server.data_dir / "python")


def open_lab(page, slug="round-trip", language="JavaScript"):
    page.goto(f"/labs/{slug}/")
    page.locator(".lab-languages").get_by_text(language).click()
    cell = page.locator(".lab-code .runnable:visible")
    expect(cell.get_by_label("Code", exact=True)).to_be_visible()
    return cell


def press(cell, name):
    cell.get_by_role("button", name=name, exact=True).click()


def type_in(cell, source):
    if not cell.get_by_label("Code", exact=True).count():
        press(cell, "Edit")
    cell.get_by_label("Code", exact=True).fill(source)


def ending(cell):
    """Waits for the run to end, and gives its state and what it printed."""
    output = cell.locator("[data-run-state]")
    expect(output).to_have_attribute("data-run-state", re.compile("done|failed"), timeout=180_000)
    return output.get_attribute("data-run-state"), output.locator(".run-text").text_content()


def run(cell, source=None):
    if source is not None:
        type_in(cell, source)
    cell.locator("[data-run-state]").evaluate_all(
        "all => all.forEach(e => delete e.dataset.runState)"
    )
    press(cell, "Run")
    return ending(cell)
