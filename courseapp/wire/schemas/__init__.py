"""JSON Schema written by strangers: nothing is fetched, and nothing can hang a worker."""

from courseapp.wire.schemas.arguments import argument_problems
from courseapp.wire.schemas.structure import Problem, from_openapi, resolve, subschemas
from courseapp.wire.schemas.validity import schema_problems

__all__ = [
    "Problem",
    "argument_problems",
    "from_openapi",
    "resolve",
    "schema_problems",
    "subschemas",
]
