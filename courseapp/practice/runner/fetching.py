"""Getting Python for the browser into the data folder, with every file checked."""

import gzip
import shutil
import subprocess
import sys
import tarfile
import urllib.request
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from hashlib import sha256
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from urllib.error import HTTPError

from django.core.files import locks

from courseapp.practice.runner.runtime import compressed, home, lock_file, pins, stored

RELEASES = "https://github.com/pyodide/pyodide/releases/download"
_SILENT_SECONDS = 15
_MAX_SECONDS = 600


class FetchError(Exception):
    pass


def missing() -> list[str]:
    """Return the names of the files that are absent or damaged."""
    return [name for name in pins().hashes if not _is_intact(name)]


def fetch(source: str = "") -> None:
    """Get what is missing. `source` is a folder, or the URL of a mirror of Pyodide's release."""
    with _only_fetcher() as scratch:
        wanted = missing()
        wheels = [name for name in wanted if name.endswith(".whl")]
        core = [name for name in wanted if name not in wheels]
        folder = Path(source).expanduser() if source and "://" not in source else scratch
        if not folder.is_dir():
            raise FetchError(f"{folder} is not a folder")
        # Pyodide is kept first, since the labs and most of a lesson need nothing more.
        if core:
            if folder == scratch:
                _download_pyodide(source, scratch)
            _keep(core, folder)
        if wheels:
            if folder == scratch:
                _download_wheels(wheels, scratch)
            _keep(wheels, folder)
        for old in home().iterdir():
            if old.is_dir() and old.name not in (pins().version, scratch.name):
                shutil.rmtree(old)


@contextmanager
def _only_fetcher() -> Iterator[Path]:
    try:
        home().mkdir(parents=True, exist_ok=True)
        with lock_file().open("a") as lock:
            locks.lock(lock, locks.LOCK_EX)
            with TemporaryDirectory(dir=home()) as scratch:
                yield Path(scratch)
    except OSError as error:
        raise FetchError(str(error)) from None


def _is_intact(name: str) -> bool:
    if not (stored(name).exists() and compressed(name).exists()):
        return False
    return sha256(stored(name).read_bytes()).hexdigest() == pins().hashes[name]


def _download_pyodide(mirror: str, folder: Path) -> None:
    version = pins().pyodide
    if not mirror and (npm := shutil.which("npm")):
        patience = ["--fetch-retries=0", f"--fetch-timeout={_MAX_SECONDS}000"]
        _run("npm", [npm, "pack", f"pyodide@{version}", "--loglevel=error", *patience], folder)
        return
    name = f"pyodide-core-{version}.tar.bz2"
    url = f"{mirror.rstrip('/') or RELEASES}/{version}/{name}"
    try:
        with urllib.request.urlopen(url, timeout=_SILENT_SECONDS) as response:
            content = response.read()
    except (OSError, HTTPException, ValueError) as error:
        if isinstance(error, HTTPError):
            error.close()  # It is also the open response.
        raise FetchError(f"{name} did not download ({error})") from None
    (folder / name).write_bytes(content)


def _download_wheels(names: Collection[str], folder: Path) -> None:
    command = [
        *(sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"),
        *("--retries=1", f"--timeout={_SILENT_SECONDS}", "--no-deps", "--only-binary=:all:"),
        *(f"--platform=pyemscripten_{pins().abi}_wasm32", f"--python-version={pins().python}"),
        *("==".join(name.split("-")[:2]) for name in names),
    ]
    _run("pip", command, folder)


def _run(program: str, command: list[str], folder: Path) -> None:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_MAX_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise FetchError(f"{program} did not finish") from None
    if done.returncode:
        raise FetchError(f"{program} failed:\n{done.stderr.strip()[-1000:]}")


def _keep(names: Collection[str], folder: Path) -> None:
    found = dict(_read(names, folder))
    for name in names:
        if name not in found:
            raise FetchError(f"{name} is not in {folder}")
        if (digest := sha256(found[name]).hexdigest()) != pins().hashes[name]:
            raise FetchError(f"{name} is not the pinned file: its SHA-256 is {digest}")
    for name, content in found.items():
        stored(name).parent.mkdir(exist_ok=True)
        _write_whole(compressed(name), gzip.compress(content, compresslevel=6))
        _write_whole(stored(name), content)


def _read(names: Collection[str], folder: Path) -> Iterator[tuple[str, bytes]]:
    """Yield each named file that lies in the folder, or in Pyodide's archive there."""
    for file in folder.iterdir():
        if file.name in names:
            yield file.name, file.read_bytes()
        elif file.name.endswith((f"{pins().pyodide}.tgz", f"{pins().pyodide}.tar.bz2")):
            yield from _unpack(names, file)


def _unpack(names: Collection[str], file: Path) -> Iterator[tuple[str, bytes]]:
    try:
        with tarfile.open(file) as archive:
            for member in archive:
                name = PurePosixPath(member.name).name
                if name in names and (content := archive.extractfile(member)):
                    yield name, content.read()
    except (OSError, EOFError, zlib.error, tarfile.TarError):
        raise FetchError(f"{file} is not a readable archive") from None


def _write_whole(file: Path, content: bytes) -> None:
    """Write under another name first, because the site may be serving from this folder."""
    draft = file.with_name(f"{file.name}.part")
    draft.write_bytes(content)
    draft.replace(file)
