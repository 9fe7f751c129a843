import os
import re
import shutil
import subprocess
import sys

import httpx
import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.practice.labs.content import load_labs
from tests.practice.labs.programs import PROGRAMS, Program


class Visitor:
    """A learner who has started a lab, and reads everything off its page."""

    def __init__(self, client, slug):
        self.client, self.slug, self.page = client, slug, f"/labs/{slug}/"
        client.get(self.page)
        client.post(f"{self.page}start/", headers={"X-CSRFToken": client.cookies["csrftoken"]})
        self.base_url = re.search(
            r'id="base-url" value="(.+?)(?:/v1)?"', client.get(self.page).text
        )[1]

    def states(self):
        found = re.findall(r'<li class="check (\w+)"', self.client.get(self.page).text)
        return dict(zip((check.id for check in load_labs()[self.slug].checks), found, strict=True))

    def failed(self):
        return [check for check, state in self.states().items() if state == "failed"]

    def has_passed(self):
        is_recorded = "Passed</span>" in self.client.get("/labs/").text
        return is_recorded and set(self.states().values()) <= {"passed", "skipped"}

    def run_download(self, name, folder, dialect="openai-chat", **variables):
        file = folder / name
        file.write_bytes(self.client.get(f"{self.page}{name}", params={"dialect": dialect}).content)
        env = {key: value for key, value in os.environ.items() if key != "LAB_URL"} | variables
        # Without site-packages, to prove that it needs only Python.
        command = [sys.executable, "-S"] if file.suffix == ".py" else ["node"]
        if not shutil.which(command[0]):
            pytest.skip("Node is not installed")
        return subprocess.run([*command, file], capture_output=True, text=True, env=env)

    def run(self, dialect, flaw=None):
        return PROGRAMS[self.slug](Program(self.base_url, DIALECTS[dialect], flaw))


@pytest.fixture
def visit(server):
    with httpx.Client(base_url=server.url, timeout=60) as client:
        yield lambda slug: Visitor(client, slug)
