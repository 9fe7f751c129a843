"""Named parts of source files, from which a program is put together in the reader's dialect."""

import re
from pathlib import Path

from courseapp import paths
from courseapp.engine.content.files import read_text

_MARKER = re.compile(r"^(?:#|//) %% (\S+)[ \t]*$", re.MULTILINE)


def read_parts(file: Path) -> dict[str, str]:
    """Return the code after each line such as `# %% name`, by that name."""
    _, *pieces = _MARKER.split(read_text(file))
    return {name: code.strip("\n") for name, code in zip(pieces[::2], pieces[1::2], strict=True)}


def fill_parts(source: str, dialect_id: str, suffix: str = "py") -> str:
    """Replace each line such as `# %% name` with that part of lessons/dialects/.

    The dialect's own file overrides the common one. Raises `ValueError` for an unknown part.
    """
    own = paths.LESSONS / "dialects" / f"{dialect_id}.{suffix}"
    # A new dialect's pages open in Chat until it has files of its own.
    file = own if own.exists() else own.with_stem("openai-chat")
    parts = read_parts(own.with_stem("common")) | read_parts(file)
    for name in _MARKER.findall(source):
        if name not in parts:
            raise ValueError(f"dialects/{file.name} has no part named '{name}'")
    return _MARKER.sub(lambda marker: parts[marker[1]], source)
