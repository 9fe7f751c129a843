"""The transcript as rows of one height, with a line from each call to its result."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Finding, format_path
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.engine.wire.rules.pairing import pair
from courseapp.engine.wire.transcript import (
    Call,
    Message,
    Opaque,
    Part,
    Path,
    Reasoning,
    Request,
    Result,
    Text,
)

# The gutter's units: the height of a row, and its own width.
_ROW, _GUTTER = 56, 44
_LANES = (22, 15, 8, 1)
_MAX_ROWS = 60
_MAX_TEXT_LENGTH = 160
_SPEAKERS = {"system": ("app", "System"), "assistant": ("model", "Model")}


@dataclass(slots=True)
class Row:
    label: str
    # Empty in a row that stands for others left out.
    role: str = ""
    text: str = ""
    is_data: bool = False
    call_id: str | None = None
    path: Path = ()
    # The first finding here, which is the gravest.
    finding: Finding | None = None

    @property
    def place(self) -> str:
        return format_path(self.path[:2])

    @property
    def fault(self) -> str:
        return RULES[self.finding.rule].title if self.finding else ""


@dataclass(frozen=True, slots=True)
class Line:
    # An SVG path.
    course: str
    # "", or the severity of a fault at either end.
    tone: str


@dataclass(slots=True)
class Drawing:
    rows: list[Row]
    lines: list[Line] = field(default_factory=list)

    @property
    def view_box(self) -> str:
        return f"0 0 {_GUTTER} {_ROW * len(self.rows)}"


def draw(request: Request, dialect: Dialect, findings: list[Finding], *, joined: bool) -> Drawing:
    """Lay the conversation out. A reply is not `joined`: its calls have no results yet."""
    rows: list[Row] = []
    numbers, at_path = {}, {}
    for message in request.messages:
        at_path[message.path] = len(rows)
        for part in message.parts or [Text(text="", path=message.path)]:
            numbers[id(part)] = at_path[part.path] = len(rows)
            rows.append(_row(message, part))
    for finding in reversed(findings):
        ancestry = (finding.path[:end] for end in range(len(finding.path), 0, -1))
        if (path := next((path for path in ancestry if path in at_path), None)) is not None:
            rows[at_path[path]].finding = finding
    if not joined:
        return _abridged(rows, [])[0]
    pairing = pair(request, dialect)
    joins: list[tuple[int, int]] = []
    for paired in pairing.pairs:
        start = numbers[id(paired.call)]
        joins += ((start, numbers[id(answer.result)]) for answer in paired.answers)
        # A call that is only waiting has no finding, and gets no cross.
        if not paired.answers and rows[start].finding:
            joins.append((start, start))
    joins += ((numbers[id(orphan.result)],) * 2 for orphan in pairing.orphans)
    drawing, shown = _abridged(rows, joins)
    visible = [(shown[a], shown[b]) for a, b in joins if a in shown and b in shown]
    drawing.lines += _lines(sorted((min(ends), max(ends)) for ends in visible), drawing.rows)
    return drawing


def _row(message: Message, part: Part) -> Row:
    role, speaker = _SPEAKERS.get(message.role, ("human", "User"))
    match part:
        case Call():
            row = Row("Call", "model", f"{part.name} {part.arguments}", True, part.id)
        case Result():
            label = "Error result" if part.is_error else "Result"
            row = Row(label, "tool", part.text, True, part.call_id)
        case Reasoning():
            row = Row("Reasoning", "model", part.text or "State for the provider alone")
        case Opaque():
            row = Row(speaker, role, jsontext.dump(part.value), is_data=True)
        case Text():
            row = Row(speaker, role, part.text)
    row.text, row.path = row.text[:_MAX_TEXT_LENGTH], part.path
    return row


def _abridged(rows: list[Row], joins: list[tuple[int, int]]) -> tuple[Drawing, dict[int, int]]:
    """Return the rows worth showing, and where each of them ends up."""
    wanted = set(range(min(len(rows), _MAX_ROWS)))
    if len(rows) > _MAX_ROWS:
        faulty = [number for number, row in enumerate(rows) if row.finding][: _MAX_ROWS // 6]
        wanted = {near for n in (0, len(rows) - 3, *faulty) for near in range(n - 2, n + 3)}
        partners = [end for join in joins if not wanted.isdisjoint(join) for end in join]
        wanted = (wanted | set(partners[: 2 * _MAX_ROWS])) & set(range(len(rows)))
    kept: list[Row] = []
    shown = {}
    last = -1
    for number in sorted(wanted):
        if gap := number - last - 1:
            kept.append(Row(f"{gap:,} more not shown"))
        shown[number], last = len(kept), number
        kept.append(rows[number])
    return Drawing(kept), shown


def _lines(joins: list[tuple[int, int]], rows: list[Row]) -> Iterator[Line]:
    """Draw each join in the innermost free lane. One that joins nothing ends in a cross."""
    busy_until = dict.fromkeys(_LANES, -1)
    for start, end in joins:
        tones = {finding.severity for row in (start, end) if (finding := rows[row].finding)}
        tone = min(tones, default="")
        top, bottom = (row * _ROW + _ROW // 2 for row in (start, end))
        if start == end:
            yield Line(f"M{_GUTTER} {top}h-6m-10 -4l8 8m0 -8l-8 8", tone)
            continue
        x = next((lane for lane, row in busy_until.items() if row < start), _LANES[-1])
        busy_until[x] = end
        bends = f"H{x + 6}q-6 0 -6 6V{bottom - 6}q0 6 6 6"
        yield Line(f"M{_GUTTER} {top}{bends}H{_GUTTER - 1}m-4 -4l4 4l-4 4", tone)
