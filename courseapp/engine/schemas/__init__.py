"""JSON Schema written by strangers: nothing is fetched, and nothing can hang a worker."""

from courseapp.engine.schemas.arguments import argument_problems
from courseapp.engine.schemas.structure import Problem, resolve, subschemas
from courseapp.engine.schemas.validity import schema_problems

__all__ = [
    "Problem",
    "argument_problems",
    "resolve",
    "schema_problems",
    "subschemas",
]
