"""Static files get hashed names and are compressed once, ahead of any request."""

import hashlib
import re
from itertools import chain
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.apps import StaticFilesConfig
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command
from whitenoise.storage import CompressedManifestStaticFilesStorage

# Only from the same folder, where a relative URL keeps its meaning.
_IMPORT = re.compile(r'^@import url\("([\w.-]+)"\);$', re.MULTILINE)


class StaticFiles(StaticFilesConfig):
    # With the builds of htmx that django-htmx ships and no page loads.
    ignore_patterns = [".*", "*~", "htmax*", "htmx-4*", "htmx-2.js", "ext"]


class Storage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    # Modules import each other by name, so those names need their hashes too.
    support_js_module_import_aggregation = True

    def post_process(self, paths: dict[str, tuple[Any, str]], **options: Any) -> Any:
        """Put each imported stylesheet in its importer, which saves a reader round trips."""
        for name in [name for name in paths if name.endswith(".css")]:
            file = Path(self.path(name))
            source, path = paths[name]
            file.write_text(_with_imports(Path(source.path(path))), "utf-8")
            paths[name] = (self, name)
        return super().post_process(paths, **options)


def _with_imports(sheet: Path) -> str:
    return _IMPORT.sub(
        lambda found: _with_imports(sheet.with_name(found[1])), sheet.read_text("utf-8")
    )


def collect_if_changed() -> None:
    root = Path(settings.STATIC_ROOT)
    stamp, fingerprint = root / ".fingerprint", _fingerprint()
    if stamp.exists() and stamp.read_text() == fingerprint:
        return
    # Cleared first, because collectstatic trusts modification times and a downgrade defeats them.
    call_command("collectstatic", verbosity=0, interactive=False, clear=root.exists())
    stamp.write_text(fingerprint)


def _fingerprint() -> str:
    digest = hashlib.sha256()
    found = (finder.list(StaticFiles.ignore_patterns) for finder in get_finders())
    sources = dict(chain.from_iterable(found))
    for name in sorted(sources):
        digest.update(name.encode() + b"\0" + Path(sources[name].path(name)).read_bytes())
    return digest.hexdigest()
