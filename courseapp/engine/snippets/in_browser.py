"""Runs snippets inside Pyodide. static/js/runner/python.js calls it, with JSON for arguments."""

import asyncio
import io
import json
import linecache
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from types import ModuleType

from courseapp.engine.snippets import stand_ins
from courseapp.engine.snippets.dependencies import snippets_to_run
from courseapp.engine.snippets.imports import groups_for, imported

_FILE = "<snippet {}>"
_PRESSED = "<your code>"
_RUN_ON_IMPORT = ("antigravity", "this")


def groups_to_load(sources: str) -> str:
    groups = (group for name in _imports(sources) for group in groups_for(name))
    return json.dumps(list(dict.fromkeys(groups)))


def positions_to_run(sources: str) -> str:
    return json.dumps(snippets_to_run(json.loads(sources)))


def import_packages(sources: str) -> None:
    """Import the modules ahead of the run, since that can outlast its time limit on a phone."""
    for name in _imports(sources):
        module, _, member = name.rpartition(".")
        if name not in _RUN_ON_IMPORT:
            with suppress(Exception):
                __import__(module or member, fromlist=[member])
    if pydantic := sys.modules.get("pydantic"):
        # It imports much of itself only as the first model is built.
        pydantic.create_model("First", field=int).model_json_schema()


def run(sources: str, environment: str, send: stand_ins.Send) -> bool:
    """Run the last source after those that it builds on, and return whether all went well."""
    texts: list[str] = json.loads(sources)
    os.environ.update(json.loads(environment))
    main = sys.modules["__main__"] = ModuleType("__main__")
    asyncio.run = stand_ins.run_coroutine
    *earlier, last = snippets_to_run(texts)
    try:
        for index in earlier:
            stand_ins.route_urllib(send, is_shown=False)
            if not _execute(texts[index], _FILE.format(index + 1), main, is_shown=False):
                print(f"This builds on snippet {index + 1}, above, which failed.", file=sys.stderr)
                return False
        stand_ins.route_urllib(send, is_shown=True)
        return _execute(texts[last], _PRESSED, main, is_shown=True)
    finally:
        sys.stdout.flush()
        sys.stderr.flush()


def _imports(sources: str) -> Iterator[str]:
    texts = json.loads(sources)
    return (name for index in snippets_to_run(texts) for name in imported(texts[index]))


def _execute(source: str, file: str, main: ModuleType, *, is_shown: bool) -> bool:
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    try:
        with redirect_stdout(sys.stdout if is_shown else io.StringIO()):
            exec(compile(source, file, "exec"), vars(main))
    except SystemExit as ending:
        if not isinstance(ending.code, int | None):
            print(ending.code, file=sys.stderr)
        return not ending.code
    except BaseException as error:
        sys.stdout.flush()
        print(_describe(error), end="", file=sys.stderr)
        return False
    return True


def _describe(error: BaseException) -> str:
    """Return the traceback with only the learner's own frames."""
    if isinstance(error, ModuleNotFoundError):
        error.__notes__ = ["The page’s Python does not have it. Run this in a terminal."]
    whole = traceback.TracebackException.from_exception(error)
    link: traceback.TracebackException | None = whole
    while link:
        own = (frame for frame in link.stack if frame.filename.startswith(("<snippet", _PRESSED)))
        link.stack = traceback.StackSummary.from_list(list(own))
        link = link.__cause__ or link.__context__
    return "".join(whole.format())
