"""A request cut into the parts that a learner can point at."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from django.utils.safestring import SafeString

from courseapp.engine.wire.findings import Finding, format_path
from courseapp.engine.wire.transcript import Call, JSONObject, Node, Path, Request, Result
from courseapp.web.ui.json_lines import lines


@dataclass(frozen=True)
class Place:
    path: Path
    node: Node

    @property
    def call_id(self) -> str | None:
        if isinstance(self.node, Call):
            return self.node.id
        return self.node.call_id if isinstance(self.node, Result) else None


class Places(dict[str, Place]):
    """By path, such as `messages[2]`. The request must be one that was decoded from a body."""

    def __init__(self, request: Request) -> None:
        super().__init__((format_path(place.path), place) for place in _places(request))

    def around(self, path: Path) -> str | None:
        """Return the place that holds the path, if one does."""
        enclosing = (format_path(path[:end]) for end in range(len(path), 0, -1))
        return next((key for key in enclosing if key in self), None)

    def blamed(self, finding: Finding) -> list[str]:
        if key := self.around(finding.path):
            return [key]
        return [
            key
            for key, place in self.items()
            if place.path[: len(finding.path)] == finding.path
            and finding.call_id in (None, place.call_id)
        ]

    def blocks(self, body: JSONObject) -> list[tuple[str | None, SafeString]]:
        """Split the body into runs of lines, each a place or the punctuation between two."""
        # Chips would make the odd id out leap to the eye.
        runs = groupby(lines(body, chips=False), key=lambda line: self.around(line.path))
        return [(key, SafeString("".join(line.render() for line in run))) for key, run in runs]


def _places(request: Request) -> Iterator[Place]:
    for node in (*request.functions, *filter(None, [request.tool_choice])):
        yield Place(node.path, node)
    for message in request.messages:
        if len(message.parts) > 1:
            yield from (Place(part.path, part) for part in message.parts)
        else:
            yield Place(message.path, message.parts[0] if message.parts else message)
