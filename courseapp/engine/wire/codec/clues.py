"""A forgiving look at a body of unknown dialect, from which each dialect draws its evidence."""

from collections.abc import Iterable

from courseapp.engine.wire.transcript import JSONObject

# The history outweighs the declarations, because tools in the wrong shape are a common fault.
HISTORY = 8
# A call was written by the provider, but a result by the client, who may have got it wrong.
RESULT = 6
FIELD = 3
TOOLS = 2
HINT = 1


def objects(holders: Iterable[JSONObject], key: str) -> list[JSONObject]:
    """Return the objects that the holders have under a key, alone or in an array."""
    values = (holder.get(key) for holder in holders)
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return [item for item in items if isinstance(item, dict)]


def with_key(holders: list[JSONObject], weight: int, noun: str, *keys: str) -> dict[str, int]:
    counts = ((key, sum(key in holder for holder in holders)) for key in keys)
    return {f"`{key}` in {noun}": _total(weight, count) for key, count in counts if count}


def with_value(holders: list[JSONObject], weight: int, key: str, *values: str) -> dict[str, int]:
    counts = ((value, sum(holder.get(key) == value for holder in holders)) for value in values)
    return {f'`"{key}": "{value}"`': _total(weight, count) for value, count in counts if count}


def _total(weight: int, count: int) -> int:
    """Weigh a clue. Each call and result counts, so one in the wrong shape is outweighed."""
    return weight * count if weight >= RESULT else weight


def model_named(body: JSONObject, *prefixes: str) -> dict[str, int]:
    model = body.get("model")
    named = isinstance(model, str) and model.startswith(prefixes)
    return {"the model's name": FIELD} if named else {}
