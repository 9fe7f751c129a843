"""JSON Schema written by strangers: nothing is fetched, and nothing can hang a worker."""

from courseapp.wire.schemas.arguments import argument_problems
from courseapp.wire.schemas.structure import Problem, resolve, subschemas
from courseapp.wire.schemas.validity import schema_problems

__all__ = [
    "Problem",
    "argument_problems",
    "resolve",
    "schema_problems",
    "subschemas",
]
