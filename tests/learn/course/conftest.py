import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from courseapp import paths
from courseapp.engine.content.cache import forget
from courseapp.learn.course.checks import content_problems

GLOSSARY = """\
terms:
  - id: tool-call
    term: tool call
    also: [function call]
    definition: A "request" to run `get_stock`, answered by a [[tool result]].
  - id: tool-result
    term: tool result
    definition: What a <tool> gives *back*.
"""
FRONT_MATTER = """\
---
slug: {slug}
title: "Kettles: a short history"
summary: How to boil water.
objectives: [Boil water.]
terms: [tool call]
---
"""


@dataclass
class Course:
    """A small course of the test's own. A lesson's body starts on line 8."""

    folder: Path

    def write(self, name, text):
        file = self.folder / name
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        forget()
        return file

    def lesson(self, body, folder="01-kettles"):
        text = f"{FRONT_MATTER.format(slug=folder[3:])}{body}\n\n## Recap {{#recap}}\n\nDone.\n"
        return self.write(f"{folder}/lesson.md", text)

    def add_scenario(self, name):
        shutil.copy(REAL_LESSONS / "scenarios" / f"{name}.yaml", self.folder / "scenarios")
        forget()

    def problems(self):
        return [
            (problem.file.name, problem.line, problem.message) for problem in content_problems()
        ]


REAL_LESSONS = paths.LESSONS


@pytest.fixture
def course(tmp_path, monkeypatch):
    for name in ("dialects.yaml", "drills.yaml"):
        shutil.copy(REAL_LESSONS / name, tmp_path)
    shutil.copytree(REAL_LESSONS / "reference", tmp_path / "reference")
    (tmp_path / "scenarios").mkdir()
    monkeypatch.setattr(paths, "LESSONS", tmp_path)
    small = Course(tmp_path)
    small.write("glossary.yaml", GLOSSARY)
    yield small
    forget()
