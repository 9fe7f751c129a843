from dataclasses import dataclass, replace

from courseapp.engine.wire.findings import format_path
from courseapp.engine.wire.transcript import Path


@dataclass(frozen=True, slots=True)
class Loss:
    message: str
    # The first place in the original body where it happened; empty if it concerns the whole.
    path: Path = ()
    places: int = 1

    def __str__(self) -> str:
        more = f" and {self.places - 1} more" if self.places > 1 else ""
        return f"{format_path(self.path)}{more}: {self.message}" if self.path else self.message


class Losses:
    """Collects losses, and counts repeats: a long history would bury the rest in them."""

    def __init__(self) -> None:
        self._by_message: dict[str, Loss] = {}

    def add(self, path: Path, message: str) -> None:
        seen = self._by_message.get(message)
        loss = replace(seen, places=seen.places + 1) if seen else Loss(message, path)
        self._by_message[message] = loss

    def as_list(self) -> list[Loss]:
        return list(self._by_message.values())
