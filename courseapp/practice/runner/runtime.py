"""The files that make up Python in the browser, and where this site keeps them."""

import io
import tomllib
import zipfile
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

from django.conf import settings
from django.core.files import locks

import courseapp

_PACKAGE = Path(courseapp.__file__).parent
# What the worker runs snippets with, and the helpers that they may import.
_SHIPPED = ("engine/snippets", "engine/schemas", "engine/wire", "tool_calling")


@dataclass(frozen=True)
class Pins:
    pyodide: str
    python: str
    abi: str
    # By group, each file's name and SHA-256.
    groups: dict[str, dict[str, str]]

    @property
    def hashes(self) -> dict[str, str]:
        return {name: digest for group in self.groups.values() for name, digest in group.items()}

    @property
    def version(self) -> str:
        """Return a name that changes with any file, so that browsers may keep them for good."""
        return sha256(repr(sorted(self.hashes.items())).encode()).hexdigest()[:12]


@cache
def pins() -> Pins:
    return Pins(**tomllib.loads(Path(__file__).with_name("runtime.toml").read_text("utf-8")))


def home() -> Path:
    return Path(settings.DATA_DIR) / "python"


def stored(name: str) -> Path:
    return home() / pins().version / name


def compressed(name: str) -> Path:
    return stored(f"{name}.gz")


def lock_file() -> Path:
    return home() / "fetch.lock"


def is_being_fetched() -> bool:
    if not lock_file().exists():
        return False
    with lock_file().open() as file:
        return not locks.lock(file, locks.LOCK_SH | locks.LOCK_NB)


def sizes() -> dict[str, dict[str, int] | None]:
    """Return the size of each file by group, or None for a group that is not all here."""
    return {
        group: {name: stored(name).stat().st_size for name in names}
        if all(stored(name).exists() for name in names)
        else None
        for group, names in pins().groups.items()
    }


@cache
def own_modules() -> tuple[str, bytes]:
    """Return a version, and a zip of this project's modules that run in the browser."""
    files = [_PACKAGE / "__init__.py", _PACKAGE / "engine" / "__init__.py"]
    files += [file for folder in _SHIPPED for file in sorted((_PACKAGE / folder).rglob("*.py"))]
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for file in files:
            # With no date, so that every host makes the same bytes.
            entry = zipfile.ZipInfo(file.relative_to(_PACKAGE.parent).as_posix())
            archive.writestr(entry, file.read_bytes(), zipfile.ZIP_DEFLATED)
    return sha256(buffer.getvalue()).hexdigest()[:12], buffer.getvalue()
