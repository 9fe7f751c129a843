"""Runs each entry of "In your framework" as shown, and then the proof of what its text claims.

A proof is the part of frameworks/proofs/<framework> that is named after the lesson. It continues
the entry's program, with the real library. All of a framework's entries share one process.
"""

import json
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from courseapp.engine.content.parts import read_parts
from courseapp.engine.mock.api.loopback import serving
from courseapp.learn.course.blocks import Code
from courseapp.learn.course.frameworks import load_entries
from courseapp.learn.course.rendering import WRITTEN_ORIGIN
from tests.learn.course.snippets import ROOT, prints
from tests.practice.traffic.test_snippets import ENVIRONMENT, install_vercel

FOLDER = Path(__file__).with_name("frameworks")
ENTRIES = {
    (id, slug): entry for slug, by_id in load_entries().items() for id, entry in by_id.items()
}


def code_in(blocks, *languages):
    found = (block for block in blocks if isinstance(block, Code) and block.language in languages)
    return "\n".join(block.source for block in found)


@cache
def run_entries(framework, scratch):
    (proof_file,) = (FOLDER / "proofs").glob(f"{framework}.*")
    proofs, text = read_parts(proof_file), proof_file.read_text("utf-8")
    programs = {
        slug: {
            "shown": code_in([*entry.set_up, *entry.blocks], "python", "javascript"),
            # Padded, so that a traceback gives the line in the proof's file.
            "proof": "\n" * text.count("\n", 0, text.index(proofs[slug])) + proofs[slug],
        }
        for (id, slug), entry in ENTRIES.items()
        if id == framework
    }
    folder = scratch / framework
    folder.mkdir()
    if proof_file.suffix == ".py":
        return run(
            [sys.executable, "-P", FOLDER / "run_entries.py", proof_file],
            json.dumps(programs),
            folder,
        )
    install_vercel(folder)
    shutil.copy(FOLDER / "run_entries.mjs", folder)
    with serving() as mock:
        sent = json.dumps(programs).replace(f"{WRITTEN_ORIGIN}/mock", mock.url)
        return run(["node", "run_entries.mjs"], sent, folder)


def run(command, programs, folder):
    env = ENVIRONMENT | {"HOME": str(folder), "PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        command, input=programs, cwd=folder, env=env, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize(("framework", "slug"), sorted(ENTRIES))
def test_an_entry_runs_as_shown_and_its_claims_hold(framework, slug, tmp_path_factory):
    outcome = run_entries(framework, tmp_path_factory.getbasetemp())[slug]
    assert "error" not in outcome, outcome["error"]
    assert prints(code_in(ENTRIES[framework, slug].blocks, "output"), outcome["printed"]), outcome


@pytest.mark.parametrize(("framework", "slug"), sorted(ENTRIES))
def test_an_entry_fits_the_column(framework, slug):
    entry = ENTRIES[framework, slug]
    code = code_in([*entry.set_up, *entry.blocks], "python", "javascript")
    assert [line for line in code.splitlines() if len(line) > 80] == []
