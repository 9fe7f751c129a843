"""What a snippet may import in the browser, and which downloads that takes."""

import ast
import sys
from collections.abc import Iterable, Iterator

# Each module, with the groups of files in practice/runner/runtime.toml that it needs.
PACKAGES = {
    "annotated_types": ("pydantic",),
    "courseapp.tool_calling": ("pydantic", "jsonschema", "langchain"),
    "jsonschema": ("pydantic", "jsonschema"),
    "langchain_core": ("pydantic", "langchain"),
    "pydantic": ("pydantic",),
    "pydantic_core": ("pydantic",),
    "typing_extensions": ("pydantic",),
}
# A browser gives Python no threads, processes or sockets.
_NEEDS_A_SYSTEM = (
    "concurrent",
    "http.server",
    "multiprocessing",
    "socket",
    "socketserver",
    "subprocess",
    "threading",
)


def imported(source: str) -> Iterator[str]:
    """Yield the dotted name of everything that the source imports, or nothing if it is broken."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def groups_for(name: str) -> tuple[str, ...]:
    return PACKAGES.get(_within(name, PACKAGES) or "", ())


def unavailable(source: str) -> str | None:
    """Return the first module that the source imports and the browser lacks."""
    for name in imported(source):
        package = name.partition(".")[0]
        if lacking := _within(name, _NEEDS_A_SYSTEM):
            return lacking
        if package not in sys.stdlib_module_names and not groups_for(name):
            return ".".join(name.split(".")[:2]) if package == "courseapp" else package
    return None


def _within(name: str, modules: Iterable[str]) -> str | None:
    return next((module for module in modules if f"{name}.".startswith(f"{module}.")), None)
