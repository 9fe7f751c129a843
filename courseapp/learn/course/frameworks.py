"""The entries of "In your framework": a file for each framework, with a section for each lesson."""

from dataclasses import dataclass

from courseapp import paths
from courseapp.engine.content.cache import built_once
from courseapp.engine.content.files import ContentError, Problem, read_text
from courseapp.engine.providers import DIALECTS
from courseapp.learn.course.blocks import Block, Heading, parse_blocks
from courseapp.learn.course.lessons import load_lessons
from courseapp.learn.course.rendering import Renderer
from courseapp.web.ui.choices import FRAMEWORK_LABELS


@dataclass(frozen=True, eq=False)
class FrameworkEntry:
    label: str
    title: str
    # What stands before the file's first heading. Every entry's code builds on it.
    set_up: list[Block]
    blocks: list[Block]
    renderer: Renderer

    @built_once
    def html(self) -> dict[str, str]:
        set_up, own = self.renderer.render(self.set_up), self.renderer.render(self.blocks)
        if self.renderer.problems:
            raise ContentError(*self.renderer.problems)
        return {"set_up": set_up, "own": own}


@built_once
def load_entries() -> dict[str, dict[str, FrameworkEntry]]:
    """Return the entries by lesson slug, then by framework id."""
    entries: dict[str, dict[str, FrameworkEntry]] = {lesson.slug: {} for lesson in load_lessons()}
    for id, label in FRAMEWORK_LABELS.items():
        file = paths.LESSONS / "frameworks" / f"{id}.md"
        section = set_up = list[Block]()
        for block in parse_blocks(read_text(file), file) if file.exists() else ():
            if not isinstance(block, Heading):
                section.append(block)
            elif block.anchor not in entries or id in entries[block.anchor]:
                message = "the anchor must be the slug of a lesson that has no entry above"
                raise ContentError(Problem(file, block.line, message))
            else:
                section = []
                renderer = Renderer(file, next(iter(DIALECTS.values())), {}, can_run=False)
                entry = FrameworkEntry(label, block.title, set_up, section, renderer)
                entries[block.anchor][id] = entry
    return entries
