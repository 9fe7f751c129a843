"""What differs between the dialects: lessons/dialects.yaml, filled in by each provider."""

from dataclasses import dataclass

from pydantic import Field, RootModel

from courseapp import paths
from courseapp.engine.content.cache import built_once
from courseapp.engine.content.files import Authored, ContentError, Document, read_yaml
from courseapp.engine.content.names import Slug
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.dialect import Dialect
from courseapp.learn.course.codec_facts import codec_facts

UNKNOWN = "unverified"


class _Row(Authored):
    id: Slug
    label: str


class _Table(Authored):
    id: Slug
    title: str
    rows: tuple[_Row, ...] = Field(min_length=1)


class _File(Authored):
    tables: tuple[_Table, ...]


@dataclass(frozen=True)
class Fact:
    id: str
    label: str
    # Inline Markdown for every dialect, by id and in the order of `DIALECTS`.
    values: dict[str, str]


@dataclass(frozen=True)
class Table:
    id: str
    title: str
    rows: tuple[Fact, ...]


@dataclass(frozen=True)
class Facts:
    tables: dict[str, Table]
    by_id: dict[str, Fact]


def stated_facts(dialect: Dialect) -> tuple[Document, dict[str, str]]:
    """Read the provider's facts.yaml, which is optional."""
    file = dialect.folder / "facts.yaml"
    document = read_yaml(file) if file.exists() else Document(file, None)
    return document, document.validate(RootModel[dict[Slug, str]]).root


@built_once
def load_facts() -> Facts:
    document = read_yaml(paths.LESSONS / "dialects.yaml")
    known = {
        id: codec_facts(dialect) | stated_facts(dialect)[1] for id, dialect in DIALECTS.items()
    }

    def filled(row: _Row) -> Fact:
        return Fact(row.id, row.label, {id: known[id].get(row.id, UNKNOWN) for id in known})

    facts = Facts({}, {"dialect": filled(_Row(id="dialect", label="Name"))})
    for t, table in enumerate(document.validate(_File).tables):
        if table.id in facts.tables:
            raise ContentError(document.problem(("tables", t), f"'{table.id}' is given twice"))
        for r, row in enumerate(table.rows):
            place = ("tables", t, "rows", r)
            if row.id in facts.by_id:
                raise ContentError(document.problem(place, f"'{row.id}' is given twice"))
            if not any(row.id in values for values in known.values()):
                message = f"'{row.id}' needs a value in some provider's facts.yaml"
                raise ContentError(document.problem(place, message))
            facts.by_id[row.id] = filled(row)
        rows = tuple(facts.by_id[row.id] for row in table.rows)
        facts.tables[table.id] = Table(table.id, table.title, rows)
    return facts
