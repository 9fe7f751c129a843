"""A page's Python snippets: each with Run and Edit, or with the reason why it has none."""

from dataclasses import dataclass, field
from hashlib import sha256

from django.template.loader import render_to_string

from courseapp.engine.snippets.dependencies import snippets_to_run
from courseapp.engine.snippets.imports import unavailable
from courseapp.learn.course.blocks import Code
from courseapp.web.ui.code import render_code


@dataclass
class Script:
    """The snippets of one file, which share their names, as one dialect's reader meets them."""

    name: str
    sources: list[str] = field(default_factory=list)
    # For each, why it cannot run in the page, or nothing.
    obstacles: list[str] = field(default_factory=list)

    def render_next(self, block: Code, dialect_id: str) -> str:
        source = block.source_in(dialect_id)
        self.sources.append(source)
        self.obstacles.append(block.terminal or self._obstacle())
        # Edits are kept under this key, so a snippet that its author changes starts afresh.
        key = sha256(f"{self.name} {self.sources.count(source)} {source}".encode()).hexdigest()
        context = {
            "listing": render_code(source, "python", title=block.title_in(dialect_id)),
            "script": self.name,
            "key": key[:12],
            "obstacle": self.obstacles[-1],
        }
        return render_to_string("runner/snippet.html", context)

    def _obstacle(self) -> str:
        if module := unavailable(self.sources[-1]):
            return f"It imports `{module}`, which the browser’s Python does not have."
        if any(self.obstacles[index] for index in snippets_to_run(self.sources)[:-1]):
            return "It builds on an earlier snippet that cannot run in a browser."
        return ""
