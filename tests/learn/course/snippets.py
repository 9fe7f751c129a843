"""Runs a file's Python snippets as a reader would: in order, in a process of their own."""

import contextlib
import doctest
import io
import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


def run_snippets(blocks, file, server_url):
    """Fails unless each one runs, and prints what the `output` block after it says."""
    from courseapp.learn.course.blocks import Code, walk
    from courseapp.learn.course.rendering import WRITTEN_ORIGIN

    code = [block for block in walk(blocks) if isinstance(block, Code)]
    # Padded, so that a traceback gives the line in the Markdown file.
    sources = [
        "\n" * block.line + block.source.replace(WRITTEN_ORIGIN, server_url)
        for block in code
        if block.language == "python"
    ]
    env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    done = subprocess.run(
        [sys.executable, "-W", "error", __file__, str(file)],
        input=json.dumps(sources),
        capture_output=True,
        text=True,
        env={**env, "PYTHONPATH": str(ROOT)},
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    outputs, printed = iter(json.loads(done.stdout)), ""
    for block in code:
        if block.language == "python":
            printed = next(outputs)
        elif block.language == "output":
            same = doctest.OutputChecker().check_output(
                block.source.strip(), printed.strip(), doctest.ELLIPSIS
            )
            assert same, f"{file}:{block.line}: the snippet printed\n{printed}"


def _execute(sources, file):
    namespace = sys.modules["__main__"].__dict__
    for source in sources:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(compile(source, file, "exec"), namespace)
        yield printed.getvalue()


if __name__ == "__main__":
    # A fresh __main__, so that a snippet cannot lean on this file's imports.
    _this, sys.modules["__main__"] = sys.modules["__main__"], type(sys)("__main__")
    print(json.dumps(list(_execute(json.load(sys.stdin), sys.argv[1]))))
