"""The page's programs, downloaded and run against a real server as a learner would."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from courseapp import paths
from courseapp.practice.traffic.snippets import FRAMEWORKS, SNIPPETS
from tests.reliability.visitor import Visitor

# Keys, proxies and tracing come from the environment, so the programs are given next to none.
ENVIRONMENT = {
    **{name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ},
    "AWS_EC2_METADATA_DISABLED": "true",
    "PYTHONUTF8": "1",
}


def install_vercel(folder):
    if not shutil.which("npm"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Node is not installed")
    shutil.copytree(Path(__file__).with_name("vercel"), folder, dirs_exist_ok=True)
    options = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"]
    subprocess.run([shutil.which("npm"), "ci", *options], cwd=folder, check=True, timeout=300)


def test_every_program_is_on_the_page():
    files = {file.name for file in (paths.LESSONS / "agents").glob("with_*")}
    assert files == {snippet.file for snippet in SNIPPETS.values()}


@pytest.mark.parametrize("name", SNIPPETS)
def test_a_program_runs_its_tool_and_a_framework_gives_a_typed_answer(name, server, tmp_path):
    snippet = SNIPPETS[name]
    if snippet.language == "javascript":
        install_vercel(tmp_path)
    with Visitor(server) as learner:
        learner.submit("/traffic/start/", {})
        source = learner.get(f"/traffic/snippets/{name}/").raise_for_status().content
        (tmp_path / snippet.file).write_bytes(source)
        done = subprocess.run(
            [sys.executable if snippet.language == "python" else "node", snippet.file],
            cwd=tmp_path,
            env=ENVIRONMENT | {"HOME": str(tmp_path)},
            capture_output=True,
            text=True,
            timeout=120,
        )
        exchanges = learner.get("/traffic/journal.json").json()["exchanges"]
        page = learner.get("/traffic/").text

    assert done.returncode == 0, done.stderr
    prose, *typed = done.stdout.strip().splitlines()
    assert ("A7" in prose, "17" in prose) == (True, True), prose
    expected = {"python": "Stock(sku='B2', units=17)", "javascript": "{ sku: 'B2', units: 17 }"}
    assert typed == ([expected[snippet.language]] if name in FRAMEWORKS else [])
    assert [entry["status"] for entry in exchanges] == [200, 200] * (1 + len(typed))
    assert len({entry["conversation"] for entry in exchanges}) == 1 + len(typed)
    assert " in request" not in page
