"""Runs a file's Python snippets as a reader would: in order, in a process of their own."""

import contextlib
import doctest
import io
import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


def code_in(blocks, dialect):
    """The code blocks that a reader of this dialect meets, each with its source in that dialect."""
    from courseapp.learn.course.blocks import Code, Directive

    for block in blocks:
        if isinstance(block, Code):
            yield replace(block, source=block.source_in(dialect), by_dialect={})
        elif isinstance(block, Directive):
            options = block.options if block.name == "only" else {}
            is_named = dialect in options.get("dialects", dialect).split(",")
            if is_named and dialect not in options.get("except", "").split(","):
                yield from code_in(block.body, dialect)


def run_snippets(blocks, file, server_url):
    """Fails unless, in every dialect, each one runs and prints what its `output` block says."""
    from courseapp.engine.providers import DIALECTS

    for code in dict.fromkeys(tuple(code_in(blocks, dialect)) for dialect in DIALECTS):
        _run(code, file, server_url)


def prints(expected, printed):
    return doctest.OutputChecker().check_output(expected.strip(), printed.strip(), doctest.ELLIPSIS)


def _run(code, file, server_url):
    from courseapp.learn.course.rendering import WRITTEN_ORIGIN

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
            same = prints(block.source, printed)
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
