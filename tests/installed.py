"""`python -m tests.installed PATH/TO/courseapp` checks an installed copy from an empty folder."""

import re
import subprocess
import sys
import tempfile
import urllib.request

from tests.live import Server

PAGES = (
    "/",
    "/lessons/round-trip/",
    "/playground/",
    "/inspector/",
    "/labs/",
    "/progress/",
    "/glossary/",
    "/reference/",
)


def fetch(url):
    with urllib.request.urlopen(url, timeout=60) as response:
        return response.read()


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
    print(f"The installed copy served {len(PAGES)} pages and {len(assets)} static files.")


if __name__ == "__main__":
    main(sys.argv[1])
