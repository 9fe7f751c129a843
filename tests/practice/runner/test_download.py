import io
import os
import subprocess
import sys
import zipfile
from urllib.request import urlopen

import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.learn.course.lessons import find_text, lesson_folders
from tests.learn.course.snippets import code_in, prints

SLUGS = [folder.name[3:] for folder in lesson_folders()]
# Runs lesson.py, and fails if it took the helpers from anywhere but its own folder.
RUN = """
import os, runpy, sys
runpy.run_path("lesson.py", run_name="__main__")
ours = [module for name, module in sys.modules.items() if name.startswith("courseapp")]
assert all(module.__file__.startswith(os.getcwd()) for module in ours)
"""


@pytest.mark.parametrize(("slug", "dialect"), [*zip(SLUGS, DIALECTS, strict=False)])
def test_a_lessons_download_runs_and_prints_what_the_lesson_says(slug, dialect, server, tmp_path):
    with urlopen(f"{server.url}/runner/code/{slug}.zip?dialect={dialect}") as response:
        zipfile.ZipFile(io.BytesIO(response.read())).extractall(tmp_path)
    environment = {"PATH": os.environ["PATH"]}
    done = subprocess.run(
        [sys.executable, "-c", RUN], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    code = code_in(find_text(slug).blocks, dialect)
    outputs = [block.source for block in code if block.language == "output"]
    assert prints("\n".join(outputs), done.stdout), done.stdout


@pytest.mark.parametrize(
    ("slug", "packages"),
    [("round-trip", None), ("your-runtime", "jsonschema langchain_core langgraph pydantic regex")],
)
def test_a_download_names_what_to_install_and_holds_the_helpers_if_it_needs_them(
    slug, packages, learner
):
    archive = zipfile.ZipFile(io.BytesIO(learner.get(f"/runner/code/{slug}.zip").getvalue()))
    lines = archive.read("lesson.py").decode().splitlines()
    assert next((line[18:] for line in lines if "pip install" in line), None) == packages
    assert ("courseapp/tool_calling/__init__.py" in archive.namelist()) == bool(packages)


def test_there_is_no_download_of_an_unknown_lesson(learner):
    assert learner.get("/runner/code/nothing.zip").status_code == 404
