"""An attempt as the lab's page shows it: a list of checks, and its traffic on the diagram."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from courseapp.engine.wire.dialect import Dialect
from courseapp.practice.labs.content import Check, Lab
from courseapp.practice.labs.models import LabEndpoint
from courseapp.web.ui.exchanges import read_exchanges, render_exchanges

_WORDS = {
    "passed": "Passed",
    "failed": "Failed",
    "waiting": "Waiting",
    "pending": "Not reached",
    "skipped": "Not in this dialect",
}


@dataclass(frozen=True, slots=True)
class Row:
    check: Check
    state: str

    @property
    def word(self) -> str:
        return _WORDS[self.state]


def progress_of(lab: Lab, endpoint: LabEndpoint | None, chosen: Dialect) -> dict[str, Any]:
    """Return the context for the parts of the page that change."""
    exchanges = list(endpoint.exchanges.all()) if endpoint else []
    rows = list(_rows(lab, endpoint, exchanges[0].dialect if exchanges else chosen.id))
    # A lab's model breaks calls on purpose, and echoing one would be warned of as the learner's.
    shown = read_exchanges([exchange.capture for exchange in exchanges], with_warnings=False)
    return {
        "rows": rows,
        "passed": sum(row.state == "passed" for row in rows),
        "applicable": sum(row.state != "skipped" for row in rows),
        "requests": len(exchanges),
        "diagram": render_exchanges(shown, id=f"attempt-{endpoint.seed}") if endpoint else "",
    }


def _rows(lab: Lab, endpoint: LabEndpoint | None, dialect_id: str) -> Iterator[Row]:
    ticked = endpoint.ticked.split() if endpoint else []
    is_next = endpoint is not None and endpoint.state == LabEndpoint.State.RUNNING
    for check in lab.checks:
        if dialect_id in check.not_in:
            yield Row(check, "skipped")
        elif check.id in ticked:
            yield Row(check, "passed")
        elif endpoint and check.id == endpoint.failed_check:
            yield Row(check, "failed")
        else:
            yield Row(check, "waiting" if is_next else "pending")
            is_next = False
