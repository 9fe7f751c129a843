"""Steps through lesson 1's diagram in Chromium, and saves the frames as an animation."""

import sys
from io import BytesIO
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.chromium import find_chromium
from tests.live import Server

FRAME_MS, TRAVEL_MS, READING_MS = 85, 850, 1700
# Seeking gives the same frames however slow the machine is.
SEEK = """ms => document.getAnimations().forEach((animation) => {
    animation.pause();
    animation.currentTime = ms;
})"""


def record(page):
    diagram = page.locator(".seq").first
    for step in range(diagram.locator(".seq-steps > *").count()):
        if step:
            diagram.get_by_role("button", name="Next step").dispatch_event("click")
        for elapsed in range(FRAME_MS if step else TRAVEL_MS, TRAVEL_MS + 1, FRAME_MS):
            page.evaluate(SEEK, elapsed)
            frame = Image.open(BytesIO(diagram.screenshot())).convert("RGB")
            yield frame, READING_MS if elapsed == TRAVEL_MS else FRAME_MS


def main(target):
    with TemporaryDirectory() as data, Server(data) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright))
        page = browser.new_page(viewport={"width": 1280, "height": 1000})
        page.goto(f"{server.url}/lessons/round-trip/")
        frames, durations = zip(*record(page), strict=True)
    first, *rest = (frame.quantize(dither=Image.Dither.NONE) for frame in frames)
    first.save(target, save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    main(sys.argv[1])
