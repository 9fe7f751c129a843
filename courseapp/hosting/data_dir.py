"""The folder that holds the database, the secret key and the collected static files."""

import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from django.core.files import locks


class UnwritableError(ImproperlyConfigured):
    def __init__(self, folder: Path, cause: OSError) -> None:
        super().__init__(
            f"Cannot write to the data folder {folder} ({cause.strerror or cause}). "
            "Set COURSEAPP_DATA_DIR to a folder that you can write to."
        )


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """Hold the folder against other processes that are setting it up at the same moment."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        lock = (folder / "setup.lock").open("a")
    except OSError as error:
        raise UnwritableError(folder, error) from None
    with lock:
        locks.lock(lock, locks.LOCK_EX)
        yield


def secret_key(folder: Path) -> str:
    file = folder / "secret_key"
    with suppress(OSError):
        if key := file.read_text().strip():
            return key
    with exclusive(folder):
        try:
            if not (file.exists() and file.read_text().strip()):
                _write_whole(file, secrets.token_urlsafe(50))
            return file.read_text().strip()
        except OSError as error:
            raise UnwritableError(folder, error) from None


def _write_whole(file: Path, text: str) -> None:
    """Write a private file that appears complete or not at all, since readers take no lock."""
    with tempfile.NamedTemporaryFile("w", dir=file.parent, delete=False) as draft:
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(file)
