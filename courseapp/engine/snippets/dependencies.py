"""Which of a page's earlier snippets a snippet builds on."""

import ast
import builtins
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

# A function's body reads its names later, by when the whole snippet may have bound them.
Use = tuple[Literal["read", "read later", "bind", "change"], str]
_FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_SCOPES = _FUNCTIONS | ast.ClassDef | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


@dataclass
class _Names:
    needed: set[str] = field(default_factory=set)
    bound: set[str] = field(default_factory=set)
    changed: set[str] = field(default_factory=set)


def snippets_to_run(sources: Sequence[str]) -> list[int]:
    """Return the positions of the last source and of those that it builds on, in order.

    The others are left out so that their packages are not loaded and their failures do not count.
    """
    chosen: list[int] = []
    needed: set[str] = set()
    for index in reversed(range(len(sources))):
        try:
            names = _names_in(sources[index])
            is_needed = bool(needed & (names.bound | names.changed))
        except (SyntaxError, ValueError):
            # It may be what defines a missing name, and running it shows the mistake.
            names, is_needed = _Names(), bool(needed - vars(builtins).keys())
        if is_needed or not chosen:
            chosen.append(index)
            needed = (needed - names.bound) | names.needed
    return chosen[::-1]


@lru_cache(maxsize=256)
def _names_in(source: str) -> _Names:
    names, later = _Names(), set()
    for use, name in _uses(ast.parse(source)):
        if use == "bind":
            names.bound.add(name)
        elif use == "change":
            names.changed.add(name)
        elif use == "read later":
            later.add(name)
        elif name not in names.bound:
            names.needed.add(name)
    names.needed |= later - names.bound
    return names


def _uses(node: ast.AST) -> Iterator[Use]:
    """Yield each use of a name in the node's own scope, in the order of execution."""
    if isinstance(node, _SCOPES):
        yield from _uses_from_within(node)
        return
    match node:
        case ast.Name(id=name, ctx=context):
            yield "read" if isinstance(context, ast.Load) else "bind", name
        case ast.alias():
            yield "bind", node.asname or node.name.partition(".")[0]
        case ast.arg(arg=name) | ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
            yield "bind", name
        case ast.AugAssign(target=ast.Name(id=name)):
            yield "read", name
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"))):
            pass
        case ast.Expr() | ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            # A call whose value is dropped, such as `messages.append(reply)`, is made to change.
            yield from (("change", n.id) for n in ast.walk(node) if isinstance(n, ast.Name))
    value = getattr(node, "iter" if isinstance(node, ast.For) else "value", None)
    for child in sorted(ast.iter_child_nodes(node), key=lambda child: child is not value):
        yield from _uses(child)


def _uses_from_within(scope: ast.AST) -> Iterator[Use]:
    inner = [use for child in ast.iter_child_nodes(scope) for use in _uses(child)]
    shared = {name for n in ast.walk(scope) if isinstance(n, ast.Global) for name in n.names}
    local = {name for use, name in inner if use == "bind"} - shared
    for use, name in inner:
        if use != "change" and name not in local:
            yield "read later" if isinstance(scope, _FUNCTIONS) else use, name
    if isinstance(scope, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        yield "bind", scope.name
