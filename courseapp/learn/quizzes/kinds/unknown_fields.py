"""Fields in a written answer that its API does not have. Most providers refuse those."""

from collections.abc import Iterator
from typing import Any

from courseapp.engine.wire.convert.unread import unread_fields, watch
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import format_path
from courseapp.engine.wire.transcript import JSONObject, Path
from courseapp.learn.quizzes.kinds.meaning import Difference
from courseapp.web.figures.locate import value_at

# The values that these fields of a result can have. The codecs read others too, so that the
# inspector can follow a paste that mixes dialects.
_RESULT_TAGS: dict[str, dict[str, tuple[str, ...]]] = {
    "openai-chat": {"type": ("text",)},
    "openai-responses": {"status": ("in_progress", "completed", "incomplete")},
    "bedrock": {"type": ()},
}


def unknown_fields(body: JSONObject, dialect: Dialect, written: list[Path]) -> Iterator[Difference]:
    """Yield a difference for each unknown field at `written`, in a body that decodes."""
    watched = watch(body)
    dialect.decode_request(watched)
    for item in written:
        for *place, name in unread_fields(value_at(watched, item), (), item):
            # The fields of Gemini's `response` are the tool's own to name.
            if name not in dialect.unread_fields and "response" not in place:
                where = format_path(tuple(place))
                yield "stray-field", f"{dialect.label} has no field `{name}` in `{where}`."


def unknown_tags(results: Any, dialect: Dialect) -> Iterator[Difference]:
    """Yield a difference for each `type` or `status` of a result that the API would refuse."""
    tags = _RESULT_TAGS.get(dialect.id, {})
    if isinstance(results, list):
        for item in results:
            yield from unknown_tags(item, dialect)
    elif isinstance(results, dict):
        for key, item in results.items():
            if key in tags and isinstance(item, str) and item not in tags[key]:
                yield "stray-field", f'{dialect.label} has no `"{key}": "{item}"` in a result.'
            elif key != "json":
                yield from unknown_tags(item, dialect)


def adds_fields(value: Any, model: Any) -> bool:
    """Return whether it has a field that the example lacks, going by a list's first item."""
    if isinstance(value, dict):
        for key, item in value.items():
            if not isinstance(model, dict) or key not in model:
                return True
            if not isinstance(item, str) and adds_fields(item, model[key]):
                return True
    elif isinstance(value, list):
        first = model[0] if isinstance(model, list) and model else None
        return any(adds_fields(item, first) for item in value)
    return False
