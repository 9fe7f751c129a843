import io
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from django.core.management import CommandError, call_command

from courseapp.engine.snippets.imports import PACKAGES
from courseapp.practice.runner import fetching, runtime
from tests.practice.runner.conftest import WASM, WHEEL


def fetch_python():
    call_command("fetch-python", stdout=(said := io.StringIO()))
    return said.getvalue()


def pack(file, folder, mode):
    file.parent.mkdir(exist_ok=True)
    with tarfile.open(file, mode) as archive:
        archive.add(folder / WASM, f"pyodide/{WASM}")
        archive.add(folder / WASM, "../../escaped")


@pytest.fixture
def mirror(folder, tmp_path, monkeypatch):
    """Pyodide's release on loopback, with pip held to the local folder and no npm."""
    pack(tmp_path / "1.2.3" / "pyodide-core-1.2.3.tar.bz2", folder, "w:bz2")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_every_group_that_an_import_needs_is_pinned():
    needed = {group for groups in PACKAGES.values() for group in groups}
    assert needed | {"pyodide"} == set(runtime.pins().groups)


def test_without_npm_it_takes_the_makers_release_and_pips_wheels(mirror, files, monkeypatch):
    monkeypatch.setattr(fetching, "RELEASES", mirror)
    assert "Fetching" in fetch_python()
    assert {name: runtime.stored(name).read_bytes() for name in files} == files
    assert not list(runtime.home().parent.parent.rglob("escaped"))
    assert "Fetching" not in fetch_python()


def test_npm_is_used_where_it_is_present(mirror, folder, tmp_path):
    pack(packed := tmp_path / "bin" / "pyodide-1.2.3.tgz", folder, "w:gz")
    npm = tmp_path / "bin" / "npm"
    npm.write_text(f'#!/bin/sh\n[ "$1 $2" = "pack pyodide@1.2.3" ] && /bin/cp {packed} .')
    npm.chmod(0o755)
    fetch_python()
    assert fetching.missing() == []


def test_a_mirror_gives_pyodide_which_is_kept_although_pip_fails(mirror, folder, settings):
    settings.PYTHON_SOURCE = f"{mirror}/"
    (folder / WHEEL).unlink()
    with pytest.raises(CommandError, match="pip failed"):
        fetch_python()
    assert fetching.missing() == [WHEEL]


def test_a_folder_mends_a_damaged_file_and_an_older_runtime_goes(folder, files, settings):
    settings.PYTHON_SOURCE = str(folder)
    fetch_python()
    runtime.stored(WASM).write_bytes(b"half")
    (older := runtime.home() / "0123456789ab").mkdir()
    fetch_python()
    assert runtime.stored(WASM).read_bytes() == files[WASM]
    assert not older.exists()


def test_a_file_that_is_not_the_pinned_one_is_refused(folder, settings):
    settings.PYTHON_SOURCE = str(folder)
    (folder / WASM).write_bytes(b"something else")
    with pytest.raises(CommandError, match=f"{WASM} is not the pinned file"):
        fetch_python()
    assert not runtime.stored(WASM).exists()


def test_a_cut_off_archive_is_named(folder, settings):
    pack(archive := folder / "packed" / "pyodide-1.2.3.tgz", folder, "w:gz")
    archive.write_bytes(archive.read_bytes()[:60])
    settings.PYTHON_SOURCE = str(archive.parent)
    with pytest.raises(CommandError, match=r"pyodide-1\.2\.3\.tgz is not a readable archive"):
        fetch_python()


def test_a_folder_with_no_wheels_still_gives_pyodide(folder, settings):
    settings.PYTHON_SOURCE = str(folder)
    (folder / WHEEL).unlink()
    with pytest.raises(CommandError, match=f"{WHEEL} is not in"):
        fetch_python()
    assert fetching.missing() == [WHEEL]


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("", "did not download"),
        ("{mirror}/nowhere", "bz2 did not download .HTTP Error 404"),
        ("what://ever", "did not download"),
        ("/no/such/folder", "folder is not a folder"),
    ],
)
def test_a_source_that_fails_is_reported_with_what_to_do(mirror, settings, source, said):
    settings.PYTHON_SOURCE = source.format(mirror=mirror)
    with pytest.raises(CommandError, match=f"(?s){said}.*COURSEAPP_PYTHON_SOURCE"):
        fetch_python()
    assert not runtime.is_being_fetched()
