"""What differs between the dialects: lessons/dialects.yaml, filled in from the engine."""

from dataclasses import dataclass

from pydantic import Field

from courseapp import paths
from courseapp.engine.content.cache import built_once
from courseapp.engine.content.files import Authored, ContentError, Document, read_yaml
from courseapp.engine.content.names import Slug
from courseapp.engine.providers import DIALECTS
from courseapp.learn.course.probes import probe


class Fact(Authored):
    id: Slug
    label: str
    # Inline Markdown, by dialect id.
    values: dict[str, str] = {}


class Table(Authored):
    id: Slug
    title: str
    rows: tuple[Fact, ...] = Field(min_length=1)


class _File(Authored):
    tables: tuple[Table, ...]


@dataclass(frozen=True)
class Facts:
    document: Document
    tables: dict[str, Table]
    by_id: dict[str, Fact]


@built_once
def load_facts() -> Facts:
    """Every fact has a value for every dialect, in the order of `DIALECTS`."""
    document = read_yaml(paths.LESSONS / "dialects.yaml")
    probed = {id: probe(dialect) for id, dialect in DIALECTS.items()}
    facts = Facts(document, {}, {"dialect": _filled(Fact(id="dialect", label="Name"), probed)})
    for t, table in enumerate(document.validate(_File).tables):
        if table.id in facts.tables:
            raise ContentError(document.problem(("tables", t), f"'{table.id}' is given twice"))
        for r, row in enumerate(table.rows):
            try:
                if row.id in facts.by_id:
                    raise ValueError(f"'{row.id}' is given twice")
                facts.by_id[row.id] = _filled(row, probed)
            except ValueError as error:
                raise ContentError(document.problem(("tables", t, "rows", r), str(error))) from None
        rows = tuple(facts.by_id[row.id] for row in table.rows)
        facts.tables[table.id] = table.model_copy(update={"rows": rows})
    return facts


def _filled(fact: Fact, probed: dict[str, dict[str, str]]) -> Fact:
    if unknown := fact.values.keys() - probed.keys():
        raise ValueError(f"there is no dialect '{min(unknown)}'")
    values = {id: fact.values.get(id) or found.get(fact.id) for id, found in probed.items()}
    if missing := [id for id, value in values.items() if not value]:
        raise ValueError(f"'{fact.id}' needs a value for {', '.join(missing)}")
    return fact.model_copy(update={"values": values})
