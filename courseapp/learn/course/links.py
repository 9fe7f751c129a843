"""Whether a link in a lesson leads anywhere."""

import re
from urllib.parse import urlsplit

from django.urls import Resolver404, ResolverMatch, resolve

from courseapp.engine.content.names import look_up
from courseapp.engine.runtime.scenarios import load_scenarios
from courseapp.engine.wire.dialect import Dialect
from courseapp.learn.course.lessons import Lesson, load_lessons, load_notes
from courseapp.learn.course.pages import lesson_body
from courseapp.learn.course.reference import glossary_body, reference_body


def link_fault(href: str, lesson: Lesson, dialect: Dialect) -> str | None:
    """Return what is wrong with a link, if anything. Links to other sites are not followed."""
    try:
        url = urlsplit(href)
        if url.scheme in ("http", "https"):
            return None
        anchors = _anchors(resolve(url.path or lesson.url), dialect)
        if url.fragment and anchors is not None:
            look_up(url.fragment, dict.fromkeys(sorted(anchors)), "anchor")
    except Resolver404:
        return f"the link {href} leads nowhere; a path starts and ends with /"
    except ValueError as error:
        return f"the link {href} leads nowhere: {error}"
    return None


def _anchors(page: ResolverMatch, dialect: Dialect) -> set[str] | None:
    """Return a page's anchors, or None if they belong to another part of the site."""
    lessons = {lesson.slug: lesson for lesson in load_lessons()}
    slug = next(iter(page.kwargs.values()), "")
    match page.view_name:
        case "course:lesson":
            return lesson_body(look_up(slug, lessons, "lesson"), dialect).renderer.anchors
        case "course:note":
            notes = {note.slug: note for note in load_notes()}
            return lesson_body(look_up(slug, notes, "note"), dialect).renderer.anchors
        case "course:glossary":
            return _ids(glossary_body())
        case "course:reference":
            return _ids(reference_body())
        case "playground:scenario":
            look_up(slug, load_scenarios(), "scenario")
        case "labs:lab":
            look_up(slug, lessons, "lesson")
    return None


def _ids(html: str) -> set[str]:
    return set(re.findall(r' id="([^"]+)"', html))
