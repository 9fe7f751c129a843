"""Whether a result carries what a tool returned. Only what can be checked exactly passes."""

import re
from collections.abc import Iterator
from typing import Any

from courseapp.engine.wire import jsontext

# The keys under which dialects and SDKs put an output that has to travel as an object.
_WRAPPERS = {"output", "result", "content", "response", "data", "text", "message"}
_WORD = re.compile(r"""[^\s{}'":,=]+""")


def same_json(one: Any, other: Any) -> bool:
    """Compare as JSON does, where `false` is not 0."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same_json(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same_json, one, other))
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


def same_output(written: str, output: str, arguments: Any = None) -> bool:
    """Return whether the text is the output, spacing, key order and wrappers aside.

    The call's own `arguments` may be repeated beside it, as they add nothing that could be false.
    """
    wanted = _parsed(output)
    echoes = arguments if isinstance(arguments, dict) else {}
    values = _unwrapped(_parsed(written), is_failure=isinstance(wanted, str))
    if isinstance(wanted, str):
        return any(isinstance(v, str) and _sentence(v) == _sentence(wanted) for v in values)
    return any(
        same_json(_without(echoes, value), _without(echoes, wanted))
        or _is_bare_figure(value, wanted, echoes)
        for value in values
    )


def _parsed(value: Any) -> Any:
    structure = jsontext.structure(value) if isinstance(value, str) else None
    return value if structure is None else structure


def _unwrapped(value: Any, *, is_failure: bool) -> Iterator[Any]:
    """Yield the value, and then what each wrapper around it holds."""
    yield value
    # An `error` key suits a failure's text, and turns data into a failure.
    wrappers = _WRAPPERS | {"error"} if is_failure else _WRAPPERS
    while isinstance(value, dict) and len(value) == 1 and value.keys() <= wrappers:
        yield (value := _parsed(*value.values()))


def _sentence(text: str) -> str:
    return " ".join(text.casefold().split()).removeprefix("error: ").removesuffix(".")


def _without(echoes: dict[str, Any], value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return {k: v for k, v in value.items() if k not in echoes or not same_json(v, echoes[k])}


def _is_bare_figure(value: Any, wanted: Any, echoes: dict[str, Any]) -> bool:
    """Return whether the text is like `4` or `A7: 4 units` for `{"units": 4}`."""
    if not isinstance(wanted, dict) or len(wanted) != 1 or isinstance(value, dict | list):
        return False
    [(name, figure)] = wanted.items()
    words = f" {' '.join(_WORD.findall(str(value).strip().removesuffix('.')))} ".casefold()
    # A parameter's name goes only with its own value, or `sku: 4` would pass.
    for key, echo in echoes.items():
        words = words.replace(f" {key} {echo} ".casefold(), " ").replace(
            f" {echo} ".casefold(), " "
        )
    forms = (f"{figure}", f"{figure} {name}", f"{name} {figure}")
    return words.strip() in map(str.casefold, forms)
