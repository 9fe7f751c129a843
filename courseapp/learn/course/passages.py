"""Links to a section of a lesson or a field note."""

from dataclasses import dataclass

from courseapp.learn.course.lessons import find_text


@dataclass(frozen=True)
class Passage:
    url: str
    # Inline Markdown.
    title: str


def find_passage(reference: str) -> Passage | None:
    """Return the passage that `slug` or `slug#anchor` names; None if there is no such."""
    slug, _, anchor = reference.partition("#")
    lesson = find_text(slug)
    if lesson is None:
        return None
    titles = {"": lesson.short_title} | {
        section.anchor: section.title for section in lesson.sections
    }
    if anchor not in titles:
        return None
    url = f"{lesson.url}#{anchor}".removesuffix("#")
    return Passage(url, f"{lesson.label}: {titles[anchor]}")
