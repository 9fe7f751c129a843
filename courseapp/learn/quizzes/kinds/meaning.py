"""Whether what a learner wrote means the same as what the engine would have sent."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from courseapp.engine.wire import jsontext
from courseapp.engine.wire.transcript import Call, Result, Tool
from courseapp.learn.quizzes.kinds.outputs import same_json, same_output

# A mistake's id, and what to tell the learner.
Difference = tuple[str, str]

MISTAKES = {
    "missing-wrapper": "Right but for the object around it",
    "unreadable-shape": "Not this dialect’s shape",
    "stray-field": "A field that the API does not have",
    "wrong-calls": "Not the calls that were made",
    "wrong-name": "Wrong tool name",
    "wrong-arguments": "Wrong arguments",
    "wrong-results": "Not one result for each call",
    "extra-message": "A message besides the results",
    "wrong-output": "Not the tool’s output",
    "encoded-twice": "Output serialised twice",
    "wrong-error-flag": "Error flag missing or misplaced",
    "no-description": "No description",
    "wrong-parameters": "Wrong parameters",
    "wrong-required": "Wrong required parameters",
    "wrong-strict": "Strict mode missing or misplaced",
}


class Expected(NamedTuple):
    """A result as the dialect carries it, with the tool's own output and its call's arguments."""

    result: Result
    output: str
    arguments: Any


def _encoded_twice(written: str, output: str) -> bool:
    escaped = r"\""
    return escaped in written and escaped not in output and jsontext.structure(written) is None


def call_differences(written: Sequence[Call], wanted: Sequence[Call]) -> Iterator[Difference]:
    by_id = {call.id: call for call in written}
    if len(written) != len(wanted) or by_id.keys() != {call.id for call in wanted}:
        yield "wrong-calls", "Write one call for each result, under the id that the result carries."
        return
    for call in wanted:
        if by_id[call.id].name != call.name:
            yield "wrong-name", f"Call `{call.id}` names the wrong tool."
        elif not same_json(by_id[call.id].args, call.args):
            yield "wrong-arguments", f"Call `{call.id}` does not have the arguments asked for."


def result_differences(
    written: Sequence[Result], wanted: Sequence[Expected]
) -> Iterator[Difference]:
    by_id = {result.call_id: result for result in written}
    if len(written) != len(wanted) or by_id.keys() != {
        expected.result.call_id for expected in wanted
    }:
        yield "wrong-results", "Write one result for each call, under that call’s id."
        return
    for result, output, arguments in wanted:
        mine, which = by_id[result.call_id], f"The result for `{result.call_id}`"
        # Where the dialect has no flag, the word is all that tells the model of the failure.
        unsaid = "error" in output.casefold() and "error" not in mine.text.casefold()
        if mine.name != result.name:
            yield "wrong-name", f"{which} must name the tool that was called."
        elif _encoded_twice(mine.text, output):
            why = "is escaped twice, so the model would read backslashes. Serialise it once."
            yield "encoded-twice", f"{which} {why}"
        elif not same_output(mine.text, output, arguments) or (unsaid and not result.is_error):
            yield "wrong-output", f"{which} must carry `{output}` as it is, not reworded."
        elif mine.is_error != result.is_error:
            flag = "must be" if result.is_error else "must not be"
            yield "wrong-error-flag", f"{which} {flag} marked as an error."


def tool_differences(written: Sequence[Tool], wanted: Tool) -> Iterator[Difference]:
    if [tool.name for tool in written] != [wanted.name]:
        yield "wrong-name", f"Declare one tool, named `{wanted.name}`."
        return
    [mine] = written
    if not (mine.description or "").strip():
        yield "no-description", "Without a description, the model has only the name to go on."
    if _types(mine) != _types(wanted):
        yield "wrong-parameters", "The parameters or their types are not those asked for."
    elif _required(mine) != _required(wanted):
        yield "wrong-required", "The schema does not require the right parameters."
    if bool(mine.strict) != bool(wanted.strict):
        yield "wrong-strict", f"This tool {'is' if wanted.strict else 'is not'} meant to be strict."


def _member(schema: Any, key: str, kind: type) -> Any:
    value = schema.get(key) if isinstance(schema, dict) else None
    return value if isinstance(value, kind) else kind()


def _required(tool: Tool) -> set[str]:
    return set(map(str, _member(tool.schema, "required", list)))


def _types(tool: Tool) -> dict[str, set[str]]:
    properties = _member(tool.schema, "properties", dict)
    return {name: _allowed_types(schema) for name, schema in properties.items()}


def _allowed_types(schema: Any) -> set[str]:
    """Return a schema's types, whether given as a list, as `anyOf` or in Gemini's capitals."""
    named = [_member(schema, "type", str), *_member(schema, "type", list)]
    own = {str(name).lower() for name in named if name}
    return own.union(*map(_allowed_types, _member(schema, "anyOf", list)))
