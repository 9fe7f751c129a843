"""What a call or a result looks like in any format, known or not.

Whatever looks like one and was not read as one makes every verdict on the rest unsafe.
"""

import re
from collections.abc import Container, Iterator
from functools import lru_cache

from courseapp.engine.wire.transcript import JSONObject, Path

# All of these are compared in lower case, without punctuation.
_KIND = re.compile(
    r"(tool|function)s?(call|use|result|response|return|output|invocation|request|execution|error)"
    r"|^(tool|function|ipython|observation)$"
)
_KIND_KEYS = ("type", "role", "kind", "part_kind", "$type", "block_type", "content_type")
_ID_KEY = re.compile(r"(tool|function)?(call|use)id")
_HOLDER_KEY = re.compile(r"(tool|function)(call|use|result|response|invocation|request|output)s?")
_REFUSAL_KEYS = frozenset({"object", "message", "type", "param", "code", "raw_status_code"})
_RUN_BY_PROVIDER = re.compile(r"server_tool_\w+|mcp_\w+|\w+_tool_result|tool_search_\w+")


def is_refusal(value: JSONObject) -> bool:
    """Say whether it is a server's error, whose type may name a call: `invalid_function_call`."""
    has_only_its_keys = value.keys() <= _REFUSAL_KEYS
    # With a type and a message alone, it could as well be some framework's result.
    return has_only_its_keys and len(value) > 2 and isinstance(value.get("message"), str)


def looks_like_tool_use(value: JSONObject) -> bool:
    """Say whether the object itself, not something inside it, seems to be a call or a result."""
    if any(
        isinstance(kind := value.get(k), str) and _KIND.search(_plain(kind)) for k in _KIND_KEYS
    ):
        return True
    if "name" in value and not value.keys().isdisjoint(("arguments", "args", "input")):
        return any(value.values())
    return any(member and _ID_KEY.fullmatch(_plain(key)) for key, member in value.items())


def holds_tool_use(value: JSONObject) -> bool:
    return any(_is_holder(key, member) for key, member in value.items())


def is_run_by_provider(value: JSONObject) -> bool:
    return isinstance(kind := value.get("type"), str) and bool(_RUN_BY_PROVIDER.fullmatch(kind))


def tool_use_within(value: object, path: Path, known: Container[int] = ()) -> Iterator[Path]:
    """Yield the place of each thing like a call or a result, but for objects whose id is known."""
    if isinstance(value, list):
        for index, member in enumerate(value):
            yield from tool_use_within(member, (*path, index), known)
    elif isinstance(value, dict) and id(value) not in known and not is_run_by_provider(value):
        inner = list(_within_members(value, path, known))
        if inner or not looks_like_tool_use(value):
            yield from inner
        # Gemini's role `tool` only wraps results that were read.
        elif not any(id(part) in known for part in _listed(value.get("parts"))):
            yield path


def _within_members(value: JSONObject, path: Path, known: Container[int]) -> Iterator[Path]:
    for key, member in value.items():
        if _is_holder(key, member):
            if any(id(item) not in known for item in _listed(member)):
                yield (*path, key)
        # An item may declare more tools, which are neither.
        elif isinstance(member, dict | list) and key != "tools":
            yield from tool_use_within(member, (*path, key), known)


def _is_holder(key: str, member: object) -> bool:
    # Some servers send `"function_call": {"name": "", "arguments": ""}` with every message.
    is_filled = any(member.values()) if isinstance(member, dict) else bool(member)
    return is_filled and bool(_HOLDER_KEY.fullmatch(_plain(key)))


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _plain(name: str) -> str:
    return _without_punctuation(name[:60])


@lru_cache(maxsize=512)
def _without_punctuation(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())
