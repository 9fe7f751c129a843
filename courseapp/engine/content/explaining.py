"""Pydantic's and PyYAML's complaints, in terms of what the author typed."""

from collections.abc import Iterator

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from courseapp.engine.content.names import SLUG

Location = tuple[str | int, ...]

_A_LIST = "must be a list: [a, b], or a line that starts with - for each"
_BY_TYPE = {
    "missing": "is missing",
    "string_type": "must be text; put quotes round text that holds ': ' or starts with { or [",
    "list_type": _A_LIST,
    "tuple_type": _A_LIST,
    "decimal_parsing": "must be a number, with no commas",
}
_QUOTE_IT = {
    "mapping values are not allowed": "check the indent, and put quotes round text that holds ': '",
    "cannot start any token": "indent with spaces, and put quotes round text that starts with `",
}


def validation_faults(error: ValidationError) -> Iterator[tuple[Location, str]]:
    for item in error.errors():
        # Pydantic counts only the sound items, so a list whose one item is wrong is also "empty".
        if item["type"] == "too_short" and len(item["input"]) >= item["ctx"]["min_length"]:
            continue
        where = ".".join(map(str, item["loc"]))
        yield item["loc"], f"{where}: {_reason(item)}".removeprefix(": ")


def yaml_fault(complaint: str) -> str:
    advice = (remedy for symptom, remedy in _QUOTE_IT.items() if symptom in complaint)
    return "; ".join([f"is not valid YAML: {complaint}", *advice])


def _reason(item: ErrorDetails) -> str:
    if item["type"] == "extra_forbidden":
        # Between braces, a comma ends the text and makes a key of the words after it.
        is_stray_text = item["input"] == ""
        advice = "put quotes round text that holds a comma" if is_stray_text else "is it misspelt?"
        return f"there is no such key; {advice}"
    if item.get("ctx", {}).get("pattern") == f"^{SLUG}$":
        return "must be lower-case letters and digits, with hyphens between words"
    return _BY_TYPE.get(item["type"], item["msg"].removeprefix("Value error, "))
