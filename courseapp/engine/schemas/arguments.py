"""Do these arguments satisfy that schema?"""

from courseapp.engine.schemas.structure import Problem
from courseapp.engine.schemas.validity import schema_problems


def argument_problems(schema: object, args: object) -> list[Problem]:
    """Return what is wrong with the arguments. Without a schema, nothing is.

    Arguments that cannot be checked, because the schema is invalid or too costly to apply,
    do not pass. `format` is a hint and is not enforced.
    """
    if schema is None:
        return []
    # Imported late, because `jsonschema` is slow to import.
    from courseapp.engine.schemas.validator import validate

    try:
        if faults := schema_problems(schema):
            return [Problem((), f"the schema is invalid ({faults[0]})")]
        return validate(schema, args)
    except RecursionError:
        return [Problem((), "the schema refers to itself without end, or nests too deeply")]
