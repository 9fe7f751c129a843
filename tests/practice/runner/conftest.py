import io
import zipfile
from hashlib import sha256

import pytest

from courseapp.practice.runner import fetching, runtime
from tests.live import free_port

WASM, WHEEL = "pyodide.asm.wasm", "tiny-1.0-py3-none-any.whl"


@pytest.fixture
def files(tmp_path, settings, monkeypatch):
    """A runtime of two small files, pinned in place of the real one, and an empty data folder."""
    contents = {WASM: b"\0asm" * 100, WHEEL: _wheel()}
    hashes = {name: sha256(content).hexdigest() for name, content in contents.items()}
    groups = {"pyodide": {WASM: hashes[WASM]}, "pydantic": {WHEEL: hashes[WHEEL]}}
    small = runtime.Pins("1.2.3", runtime.pins().python, runtime.pins().abi, groups)
    for module in (runtime, fetching):
        monkeypatch.setattr(module, "pins", lambda: small)
    # No test may ask the makers, so their address is a port where nothing listens.
    monkeypatch.setattr(fetching, "RELEASES", f"http://127.0.0.1:{free_port()}")
    settings.DATA_DIR = tmp_path / "data"
    return contents


@pytest.fixture
def folder(files, tmp_path):
    """A folder that holds the runtime's files."""
    source = tmp_path / "source"
    source.mkdir()
    for name, content in files.items():
        (source / name).write_bytes(content)
    return source


def _wheel():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as wheel:
        wheel.writestr(
            "tiny-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0"
        )
        wheel.writestr("tiny-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
    return buffer.getvalue()
