"""`python -m tests.installed PATH/TO/courseapp` checks an installed copy from an empty folder."""

import re
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

from tests.live import ROOT, Server

PAGES = (
    "/",
    "/lessons/round-trip/",
    "/playground/",
    "/inspector/",
    "/labs/",
    "/traffic/",
    "/progress/",
    "/glossary/",
    "/reference/",
)

TEST = """
import sys
import urllib.request


def test_a_scripted_reply(mock_llm):
    mock_llm.will_say("Refunded.")
    body = b'{"model": "mock", "input": "Hello"}'
    assert b"Refunded." in urllib.request.urlopen(mock_llm.url + "/v1/responses", body).read()
    assert (len(mock_llm.requests), "django" in sys.modules) == (1, False)
"""


def fetch(url):
    with urllib.request.urlopen(url, timeout=60) as response:
        return response.read()


def use_the_fixture(program, folder, env):
    """Run a test that asks for `mock_llm`, which pytest can find only by its entry point."""
    pip, pytest = (Path(program).with_name(name) for name in ("pip", "pytest"))
    subprocess.run(
        [pip, "install", "--quiet", "-c", ROOT / "constraints.txt", "pytest"], check=True
    )
    Path(folder, "test_mine.py").write_text(TEST, "utf-8")
    subprocess.run([pytest, "--quiet", "test_mine.py"], cwd=folder, env=env, check=True)


def main(program):
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder)
        server.program, server.cwd = [program], folder
        subprocess.run([program, "check"], cwd=folder, env=server.env, check=True)
        with server:
            html = "".join(fetch(server.url + page).decode() for page in PAGES)
            assets = set(re.findall(r'"(/static/[^"#]+)', html))
            assert assets, "no page links to a static file"
            for asset in assets:
                assert fetch(server.url + asset), f"{asset} is empty"
        use_the_fixture(program, folder, server.env)
    print(f"The installed copy served {len(PAGES)} pages and {len(assets)} static files.")


if __name__ == "__main__":
    main(sys.argv[1])
