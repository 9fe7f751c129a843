from typing import Any

from courseapp.engine.schemas import argument_problems
from courseapp.engine.wire.transcript import JSONObject, Tool, ToolChoice
from courseapp.practice.labs.grading import Attempt, Moves, call

REASONS = ("damaged", "wrong_item", "unwanted")
FEE_PER_ITEM = 3
_GOOD: JSONObject = {"order_id": "1042", "reason": "damaged", "quantity": 2, "note": "Cracked."}
_WRONG: list[tuple[str, Any, str]] = [
    ("order_id", 1042, "must be a string"),
    ("reason", "bored", f"must be one of {', '.join(REASONS)}"),
    ("quantity", 1.5, "must be an integer"),
    ("note", 7, "must be a string"),
]


def play(attempt: Attempt) -> Moves:
    tool = attempt.declared("schema", "book_return")
    schema = attempt.dialect.json_schema(tool)
    _check_fields(attempt, schema)
    attempt.tick("schema")
    is_described = len((tool.description or "").split()) >= 3
    attempt.require("description", is_described, "book_return has no description to speak of.")
    attempt.tick("description")
    if attempt.dialect.id != "gemini":
        _check_strict(attempt, tool, schema)
    attempt.tick("strict")
    choice = attempt.request.tool_choice or ToolChoice()
    reason = "The first request’s tool choice does not force book_return by name."
    attempt.require("force", choice.forced == "book_return", reason)
    attempt.tick("force")

    order, quantity = str(attempt.random.randrange(1000, 2000)), attempt.random.randrange(2, 30)
    args = {"order_id": order, "reason": attempt.random.choice(REASONS), "quantity": quantity}
    note = {} if argument_problems(schema, {**args, "note": None}) else {"note": None}
    (step,) = yield from attempt.round_trip("result", call("book_return", **args, **note))
    attempt.require_number("result", step, quantity * FEE_PER_ITEM)
    attempt.tick("result")
    choice = attempt.request.tool_choice or ToolChoice()
    reason = "The second request still forces a call, so the model could never answer."
    attempt.require("release", choice.mode != "required", reason)
    attempt.tick("release")
    return f"The return on order {order} is booked, for a fee of {quantity * FEE_PER_ITEM}."


def _check_fields(attempt: Attempt, schema: object) -> None:
    """Judge the schema by what it lets through, so that any way of writing it will do."""

    def allows(args: JSONObject) -> bool:
        return not argument_problems(schema, args)

    def without(name: str) -> JSONObject:
        return {key: value for key, value in _GOOD.items() if key != name}

    for reason in REASONS:
        for problem in argument_problems(schema, {**_GOOD, "reason": reason})[:1]:
            attempt.require("schema", False, f"Your schema refuses a good call ({problem}).")
    for name, value, rule in _WRONG:
        reason = f"Your schema accepts {value!r} for {name}, which {rule}."
        attempt.require("schema", not allows({**_GOOD, name: value}), reason)
        is_optional = allows(without(name)) or allows({**_GOOD, name: None})
        reason = f"{name} should be {'optional' if name == 'note' else 'required'}."
        attempt.require("schema", is_optional == (name == "note"), reason)


def _check_strict(attempt: Attempt, tool: Tool, schema: object) -> None:
    attempt.require("strict", tool.strict, "book_return is not declared with strict: true.")
    is_closed = argument_problems(schema, {**_GOOD, "invented": 1})
    attempt.require("strict", is_closed, "Your schema lets the model add keys of its own.")
