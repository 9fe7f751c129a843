"""A place in a JSON value."""

from typing import Any

JSONObject = dict[str, Any]
Path = tuple[str | int, ...]


def format_path(path: Path) -> str:
    """Return `("messages", 1, "content")` as `messages[1].content`."""
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).lstrip(".")
