"""Finds the browser. Run as a module, its exit status says whether there is one."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright


def find_chromium(playwright):
    # The headless shell opens a page much sooner than the whole browser does.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), playwright.chromium.executable_path)
    return path if Path(path).exists() else None


if __name__ == "__main__":
    with sync_playwright() as running:
        found = find_chromium(running)
    sys.exit(not found)
