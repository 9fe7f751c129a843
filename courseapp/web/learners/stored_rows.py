"""Everything that a learner stores, found by following foreign keys, so a new model counts too."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache
from typing import Any

from django.db import models
from django.db.models import Exists, Func, OuterRef, QuerySet, Subquery, Sum, Value
from django.db.models.functions import Coalesce

from courseapp.web.learners.models import Learner

# What a row costs apart from its long text: its short fields, and its places in indexes.
ROW_BYTES = 250


class _Bytes(Func):
    function = "OCTET_LENGTH"
    output_field = models.BigIntegerField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="LENGTH(CAST(%(expressions)s AS BLOB))")


def measure(learner: Learner) -> int:
    """Return the bytes that the learner's rows take, in one query."""
    return int(sum(_sizes().filter(pk=learner.pk).first() or ()))


def idle_since(moment: datetime) -> QuerySet[Learner]:
    """Return the learners who have no row with a later date in it."""
    learners = Learner.objects.filter(created_at__lt=moment)
    for rows, _ in _owned():
        for field in rows.model._meta.fields:
            if isinstance(field, models.DateTimeField):
                learners = learners.exclude(Exists(rows.filter(**{f"{field.name}__gte": moment})))
    return learners


@cache
def _sizes() -> QuerySet[Learner, Any]:
    sizes = []
    for rows, path in _owned():
        size: Any = Value(ROW_BYTES)
        for field in rows.model._meta.fields:
            if isinstance(field, models.TextField | models.BinaryField):
                size += Coalesce(_Bytes(field.name), 0)
        total = rows.order_by().values(path).annotate(total=Sum(size)).values("total")
        sizes.append(Coalesce(Subquery(total), 0, output_field=models.BigIntegerField()))
    return Learner.objects.values_list(*sizes)


def _owned() -> Iterator[tuple[QuerySet[Any], str]]:
    """Yield each model's rows for an outer query's learner, and its shortest path to them."""
    seen: set[Any] = {Learner}
    queue: list[tuple[Any, list[str]]] = [(Learner, [])]
    for model, steps in queue:
        for relation in model._meta.related_objects:
            child, onward = relation.related_model, [relation.field.name, *steps]
            if child not in seen:
                seen.add(child)
                queue.append((child, onward))
                path = "__".join(onward)
                yield child._default_manager.filter(**{path: OuterRef("pk")}), path
