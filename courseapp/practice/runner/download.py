"""A lesson's snippets as one script, packed with the helpers that it may import."""

import io
import sys
import zipfile

from django.http import FileResponse, Http404, HttpRequest
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from courseapp.engine.snippets.imports import imported
from courseapp.learn.course.lessons import find_text
from courseapp.learn.course.pages import lesson_body
from courseapp.learn.course.rendering import WRITTEN_ORIGIN
from courseapp.practice.runner.runtime import own_modules
from courseapp.web.ui.dialect_choice import current_dialect

_HELPERS_NEED = {"jsonschema", "langchain_core", "regex"}


@require_safe
@never_cache
def download_lesson(request: HttpRequest, slug: str) -> FileResponse:
    """Send a zip whose lesson.py is in the reader's dialect, and talks to this site's mock API."""
    if (lesson := find_text(slug)) is None:
        raise Http404
    dialect, origin = current_dialect(request), request.build_absolute_uri("/").rstrip("/")
    sources = lesson_body(lesson, dialect).renderer.script.sources
    modules = {name.partition(".")[0] for source in sources for name in imported(source)}
    needs_helpers = "courseapp" in modules
    if needs_helpers:
        modules |= _HELPERS_NEED
    packages = sorted(modules - sys.stdlib_module_names - {"courseapp"})
    context = {"lesson": lesson, "dialect": dialect, "sources": sources, "packages": packages}
    script = render_to_string("runner/lesson.py.txt", context | {"origin": origin})
    buffer = io.BytesIO(own_modules()[1] if needs_helpers else b"")
    with zipfile.ZipFile(buffer, "a") as archive:
        archive.writestr("lesson.py", script.replace(WRITTEN_ORIGIN, origin))
    buffer.seek(0)
    return FileResponse(buffer, as_attachment=True, filename=f"{slug}-{dialect.id}.zip")
