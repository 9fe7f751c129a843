"""each lesson's first load in Chromium, with the CPU slowed 4 times, on slow 4G"""

import shutil
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.client import HOST
from benchmarks.population import populated
from benchmarks.servers import course, warm_up
from benchmarks.trial import Trial, at_most
from courseapp.learn.course.lessons import load_lessons

# Lighthouse's definition: a round trip of 150 ms, 1.6 Mbit/s down and 750 kbit/s up.
_SLOW_4G = {"latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 93_750}
_OBSERVERS = Path(__file__).with_name("browser.js")


@dataclass(frozen=True)
class Visit:
    kilobytes: float
    largest_paint: float
    layout_shift: float


def run(trial: Trial) -> None:
    with course(populated(trial, 1)) as server, sync_playwright() as playwright:
        warm_up(server)
        installed = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=installed)
        for lesson in load_lessons():
            url, name = f"http://{HOST}:{server.port}{lesson.url}", f"lesson {lesson.number}"
            visits = [_visit(browser, url) for _ in range(trial.scaled(3))]
            at_most(f"{name}, kB", median(visit.kilobytes for visit in visits), 120)
            at_most(f"{name}, LCP in s", median(visit.largest_paint for visit in visits), 1.5)
            at_most(f"{name}, layout shift", max(visit.layout_shift for visit in visits), 0.02)
            _step_through_diagram(browser, url, name)


def _step_through_diagram(browser: Browser, url: str, name: str) -> None:
    with _slow_phone(browser) as page:
        page.goto(url, wait_until="networkidle")
        if page.locator(".seq:visible").count():
            frames, dropped = page.locator(".seq:visible").first.evaluate("stepThrough")
            at_most(f"{name}, frames dropped of {frames}", dropped, 0)


def _visit(browser: Browser, url: str) -> Visit:
    with _slow_phone(browser) as page:
        page.goto(url, wait_until="networkidle")
        return Visit(*page.evaluate("loadFigures()"))


def _slow_phone(browser: Browser) -> Page:
    """Open a throttled page with an empty cache."""
    page = browser.new_page(viewport={"width": 412, "height": 823})
    page.add_init_script(path=_OBSERVERS)
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    devtools.send("Network.emulateNetworkConditions", {"offline": False, **_SLOW_4G})
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    return page
