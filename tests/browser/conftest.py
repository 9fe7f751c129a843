import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.chromium import find_chromium

expect.set_options(timeout=20_000)


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.browser)


# Per module, because Playwright keeps an event loop running that other tests cannot live with.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = find_chromium(playwright)
        if not path:
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up("NO CHROMIUM FOUND: the browser tests did not run")
        chromium = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser, server):
    """Opens a page as a new visitor. A script error or a CSP violation fails the test."""
    contexts, errors = [], []

    def on_console(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def open_page(**options):
        context = browser.new_context(**{"base_url": server.url, **options})
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", on_console)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def neighbour():
    """Another server on loopback, which would let anyone read it, and the paths asked of it."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.send_header("Access-Control-Allow-Origin", "*")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as other:
        threading.Thread(target=other.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{other.server_port}", asked
        other.shutdown()
