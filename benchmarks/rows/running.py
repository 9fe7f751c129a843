"""pressing Run on a lesson's snippet in Chromium, until its output shows"""

import shutil
from statistics import median

from django.core.management import call_command
from playwright.sync_api import Browser, Locator, sync_playwright

from benchmarks.client import HOST
from benchmarks.population import populated
from benchmarks.servers import course, warm_up
from benchmarks.trial import Trial, at_most, show
from courseapp.practice.runner import runtime

_READING_SECONDS = 10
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
        site = f"http://{HOST}:{server.port}"
        visits = [_visit(browser, site) for _ in range(trial.scaled(5))]
    first, again, next_page, with_pydantic, after_edited = map(median, zip(*visits, strict=True))
    at_most("first run, with an empty cache, in s", first, 5)
    at_most("each run after that, in s", again, 0.5)
    at_most(f"first run on the next page, after {_READING_SECONDS} s there, in s", next_page, 0.6)
    at_most("the same for a snippet that imports pydantic, in s", with_pydantic, 0.6)
    show("a run straight after one of edited code, with pydantic", after_edited, "s")


def _visit(browser: Browser, site: str) -> list[float]:
    with browser.new_page(base_url=site) as page:
        cell = page.locator("[data-snippet]").nth(2)
        page.goto("/lessons/round-trip/", wait_until="networkidle")
        seconds = [_press(cell), _press(cell)]
        with_pydantic = page.locator("[data-snippet]", has_text="from pydantic").first
        for slug, shown in [("round-trip", cell), ("declaring-tools", with_pydantic)]:
            page.goto(f"/lessons/{slug}/")
            shown.scroll_into_view_if_needed()
            page.wait_for_timeout(_READING_SECONDS * 1000)
            seconds.append(_press(shown))
        with_pydantic.get_by_role("button", name="Edit").click()
        with_pydantic.get_by_label("Code", exact=True).fill("from pydantic import Field; print(1)")
        _press(with_pydantic)
        return [*seconds, _press(with_pydantic)]


def _press(cell: Locator) -> float:
    seconds: float = cell.evaluate(_PRESS)
    cell.locator('[data-run-state="done"]').wait_for()
    cell.get_by_role("button", name="Stop").wait_for(state="hidden")
    return seconds
