"""Where the lessons, templates and static files are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries these folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "lessons").is_dir() else _PACKAGE.parent

LESSONS = _ROOT / "lessons"
STATIC = _ROOT / "static"
TEMPLATES = _ROOT / "templates"
