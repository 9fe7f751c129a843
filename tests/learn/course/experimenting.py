"""Runs snippets as the page does, and describes each run as the page does to the server."""

import contextlib
import io
import json
import subprocess
import sys
import traceback
import urllib.request
from pathlib import Path
from types import ModuleType

ROOT = Path(__file__).resolve().parents[3]


def run_programs(programs):
    """Run the last source of each program after those that it builds on, all in one process."""
    command = [sys.executable, "-m", "tests.learn.course.experimenting"]
    done = subprocess.run(
        command, input=json.dumps(programs), capture_output=True, text=True, cwd=ROOT, timeout=300
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def _run(sources):
    from courseapp.engine.snippets.dependencies import snippets_to_run

    class Recorder(urllib.request.BaseHandler):
        def http_request(self, request):
            run["path"].append(request.selector.partition("?")[0])
            run["body"].append(request.data.decode())
            return request

    urllib.request.install_opener(urllib.request.build_opener(Recorder))
    main = sys.modules["__main__"] = ModuleType("__main__")
    for index in snippets_to_run(sources):
        run = {"path": [], "body": [], "ended": "well"}
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            try:
                exec(sources[index], vars(main))
            except Exception:
                run["ended"] = "badly"
                print(traceback.format_exc())
        run["output"] = printed.getvalue()
        if run["ended"] == "badly":
            break
    return run


if __name__ == "__main__":
    _this = sys.modules["__main__"]
    print(json.dumps([_run(sources) for sources in json.load(sys.stdin)]))
