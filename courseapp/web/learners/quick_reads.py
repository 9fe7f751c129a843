"""For the few queries that nearly every page runs.

The ORM takes several times longer to write a query than the database takes to run it, so the SQL
is written once. And sqlite3 lets go of the GIL for every value that it fetches, which costs a busy
server a change of thread each time, so the rows come back as one JSON text.
"""

import json
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db import connection
from django.db.models import BooleanField, DateTimeField, Model, QuerySet

_AS_JSON = {
    "sqlite": "json_group_array(json_array({}))",
    "postgresql": "coalesce(json_agg(json_build_array({})), '[]')::text",
}


class QuickRead:
    """`rows.values_list(*names)`, where `rows` filters on one value that each call replaces."""

    def __init__(self, rows: QuerySet[Any], names: Iterable[str]) -> None:
        self.names = list(names)
        self._query = rows.values_list(*self.names).query

    def __call__(self, value: int | str) -> list[tuple[Any, ...]]:
        with connection.cursor() as cursor:
            cursor.execute(self._sql, {"value": value})
            rows = json.loads(cursor.fetchone()[0])
        if not rows:
            return []
        columns: list[Iterable[Any]] = list(zip(*rows, strict=True))
        for index, convert in self._conversions:
            columns[index] = map(convert, columns[index])
        return list(zip(*columns, strict=True))

    @cached_property
    def _sql(self) -> str:
        # Django translates a named parameter for SQLite far faster than a positional one.
        rows = self._query.sql_with_params()[0].replace("%s", "%(value)s")
        columns = [connection.ops.quote_name(name) for name in self.names]
        for index, convert in self._conversions:
            if convert is _moment and connection.vendor == "sqlite":
                columns[index] += " || 'Z'"  # SQLite keeps no time zone.
        return f"SELECT {_AS_JSON[connection.vendor].format(', '.join(columns))} FROM ({rows}) AS r"

    @cached_property
    def _conversions(self) -> list[tuple[int, Callable[[Any], Any]]]:
        by_type: dict[type, Callable[[Any], Any]] = {BooleanField: bool, DateTimeField: _moment}
        types = (type(column.output_field) for column in self._query.select)
        return [(index, by_type[each]) for index, each in enumerate(types) if each in by_type]


def columns_of(model: type[Model]) -> list[str]:
    """In the order that `model.from_db` takes them."""
    return [field.attname for field in model._meta.concrete_fields]


def _moment(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
