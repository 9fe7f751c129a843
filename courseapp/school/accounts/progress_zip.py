"""Progress that is too large for one file travels as a zip of files that each fit."""

import json
import zlib
from collections.abc import Iterator
from io import BytesIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings

from courseapp.school.accounts import progress_file
from courseapp.school.accounts.progress_file import ProgressFileError


def pack(text: str) -> bytes:
    with ZipFile(packed := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for number, part in enumerate(_split(text), 1):
            archive.writestr(f"part-{number}.json", part)
    return packed.getvalue()


def unpack(raw: bytes) -> Iterator[bytes]:
    """Yield each file in a zip, or the upload itself if it is not one."""
    if not raw.startswith(b"PK"):
        yield raw
        return
    # A public site checks its quota and its rate limits once for each request.
    if settings.PUBLIC_URL or len(raw) > progress_file.MAX_BYTES:
        raise ProgressFileError("Unzip that file, and import its parts one at a time.")
    try:
        with ZipFile(BytesIO(raw)) as archive:
            for name in archive.namelist():
                with archive.open(name) as part:
                    yield part.read(progress_file.MAX_BYTES + 1)
    except (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error):
        raise ProgressFileError("That zip file is damaged.") from None


def _split(text: str) -> Iterator[str]:
    """Halve each list of a progress file until every part is within the limit."""
    file = json.loads(text) if len(text) > progress_file.MAX_BYTES else {}
    lists = {name: rows for name, rows in file.items() if isinstance(rows, list)}
    if all(len(rows) < 2 for rows in lists.values()):
        yield text
        return
    first = {name: rows[: len(rows) // 2] for name, rows in lists.items()}
    second = {name: rows[len(rows) // 2 :] for name, rows in lists.items()}
    for half in (first, second):
        yield from _split(json.dumps(file | half))
