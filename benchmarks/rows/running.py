"""pressing Run on lesson 1's last snippet in Chromium, until its output shows"""

import shutil
from statistics import median

from django.core.management import call_command
from playwright.sync_api import Browser, sync_playwright

from benchmarks.client import HOST
from benchmarks.population import populated
from benchmarks.servers import course, warm_up
from benchmarks.trial import Trial, at_most, show
from courseapp.practice.runner import runtime

# Timed in the page, from the click to the first text.
_PRESS = """(cell) => new Promise((resolve) => {
  const [start, before] = [performance.now(), cell.querySelector(".run-text")];
  new MutationObserver(() => {
    const text = cell.querySelector(".run-text");
    if (text !== before && text?.textContent) resolve((performance.now() - start) / 1000);
  }).observe(cell, { childList: true, subtree: true });
  cell.querySelector('[data-code="run"]').click();
})"""


def run(trial: Trial) -> None:
    data_dir = populated(trial, 1)
    call_command("fetch-python", verbosity=0)
    shutil.copytree(runtime.home(), data_dir / "python", dirs_exist_ok=True)
    with course(data_dir) as server, sync_playwright() as playwright:
        warm_up(server)
        installed = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=installed)
        url = f"http://{HOST}:{server.port}/lessons/round-trip/"
        visits = [_visit(browser, url) for _ in range(trial.scaled(5))]
    first, again, reloaded = map(median, zip(*visits, strict=True))
    at_most("first run, with an empty cache, in s", first, 5)
    at_most("each run after that, in s", again, 0.5)
    show("first run on the next page, files cached", reloaded, "s")


def _visit(browser: Browser, url: str) -> list[float]:
    seconds = []
    with browser.new_page() as page:
        for is_new_page in (True, False, True):
            if is_new_page:
                page.goto(url, wait_until="networkidle")
            cell = page.locator("[data-snippet]").nth(2)
            seconds.append(cell.evaluate(_PRESS))
            cell.locator('[data-run-state="done"]').wait_for()
            cell.get_by_role("button", name="Stop").wait_for(state="hidden")
    return seconds
