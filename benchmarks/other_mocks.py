"""The two mock servers that ours is compared with. They are installed outside the project."""

import json
import subprocess
import sys
from contextlib import AbstractContextManager
from pathlib import Path

from benchmarks.client import HOST
from benchmarks.servers import Server, running
from benchmarks.visitors import TOOL

LLMOCK, AIMOCK = "llmock==0.2.2", "@copilotkit/aimock@1.44.0"


def llmock(folder: Path) -> AbstractContextManager[Server]:
    programs = folder / "venv" / "bin"
    if not (programs / "llmock").exists():
        subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
        subprocess.run([programs / "pip", "install", "--quiet", LLMOCK], check=True)
    return running([programs / "llmock", "serve", "--host", HOST, "--log-level", "error"])


def aimock(folder: Path) -> AbstractContextManager[Server]:
    # The package's command for a fixture file happens to be called llmock too.
    program = folder / "node_modules" / ".bin" / "llmock"
    if not program.exists():
        install = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", str(folder)]
        subprocess.run([*install, AIMOCK], check=True)
    call = {"name": TOOL["name"], "arguments": '{"city":"Paris"}'}
    fixture = {"match": {"userMessage": "weather"}, "response": {"toolCalls": [call]}}
    fixtures = folder / "fixtures.json"
    fixtures.write_text(json.dumps({"fixtures": [fixture]}))
    return running([program, "--host", HOST, "--fixtures", fixtures, "--log-level", "silent"])
