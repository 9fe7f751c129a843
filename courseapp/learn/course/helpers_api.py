"""The helpers' signatures and docstrings, read from source so that LangChain stays unloaded."""

import ast
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import courseapp
from courseapp import paths
from courseapp.engine.content.files import read_text
from courseapp.learn.course.blocks import Block, parse_blocks

_PACKAGE = Path(courseapp.__file__).parent / "tool_calling"
_WIDTH = 76


@dataclass(frozen=True)
class Helper:
    name: str
    signature: str
    # Markdown.
    doc: str

    @property
    def example_file(self) -> Path:
        return paths.LESSONS / "reference" / f"{self.name}.md"

    def example(self) -> tuple[Block, ...]:
        return parse_blocks(read_text(self.example_file), self.example_file)


@cache
def load_helpers() -> dict[str, Helper]:
    """Everything that the package exports: functions first, in the order that a loop uses them."""
    helpers = [
        _describe(alias.name, _parse(node.module.rpartition(".")[2]))
        for node in _parse("__init__").body
        if isinstance(node, ast.ImportFrom) and node.module
        for alias in node.names
    ]
    helpers.sort(key=lambda helper: (helper.name[0].isupper(), "tool_calling" not in helper.name))
    return {helper.name: helper for helper in helpers}


def _parse(module: str) -> ast.Module:
    return ast.parse((_PACKAGE / f"{module}.py").read_text(encoding="utf-8"))


def _describe(name: str, module: ast.Module) -> Helper:
    nodes = [node for node in module.body if _defines(node) == name]
    last = nodes[-1]
    if isinstance(last, ast.FunctionDef):
        # Where there are overloads, they say more than the implementation's own signature.
        forms = [node for node in nodes[:-1] or nodes if isinstance(node, ast.FunctionDef)]
        return Helper(name, "\n\n".join(map(_signature, forms)), ast.get_docstring(last) or "")
    if isinstance(last, ast.ClassDef):
        doc = ast.get_docstring(last) or ""
        last.body = [field for field in last.body if isinstance(field, ast.AnnAssign)]
        return Helper(name, ast.unparse(last), doc)
    return Helper(name, ast.unparse(last), "")


def _defines(node: ast.stmt) -> str | None:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return None


def _signature(function: ast.FunctionDef) -> str:
    parameters = ast.unparse(function.args).replace("=", " = ")
    returns = ast.unparse(function.returns) if function.returns else "None"
    one_line = f"def {function.name}({parameters}) -> {returns}"
    if len(one_line) <= _WIDTH:
        return one_line
    return f"def {function.name}(\n    {parameters}\n) -> {returns}"
