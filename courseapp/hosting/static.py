"""Static files get hashed names and are compressed once, ahead of any request."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command
from whitenoise.storage import CompressedManifestStaticFilesStorage

# Builds of htmx that django-htmx ships and no page loads.
_UNUSED = ["htmax*", "htmx-4*", "htmx-2.js", "ext", ".*", "*~"]


class Storage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    # Modules import each other by name, so those names need their hashes too.
    support_js_module_import_aggregation = True

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Each page asks for several, and the manifest is read only once in any case.
        self.url = cache(super().url)


def collect_if_changed() -> None:
    root = Path(settings.STATIC_ROOT)
    stamp, fingerprint = root / ".fingerprint", _fingerprint()
    if stamp.exists() and stamp.read_text() == fingerprint:
        return
    # Cleared first, because collectstatic trusts modification times and a downgrade defeats them.
    call_command(
        "collectstatic",
        verbosity=0,
        interactive=False,
        clear=root.exists(),
        ignore_patterns=_UNUSED,
    )
    stamp.write_text(fingerprint)


def _fingerprint() -> str:
    digest = hashlib.sha256()
    sources = {name: storage for finder in get_finders() for name, storage in finder.list(_UNUSED)}
    for name in sorted(sources):
        digest.update(name.encode() + b"\0" + Path(sources[name].path(name)).read_bytes())
    return digest.hexdigest()
