"""A tool that looks exactly like another, to the model and to LangGraph."""

import copy
import functools
from collections.abc import Callable
from typing import Any, NoReturn, Self

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool
from langchain_core.utils.pydantic import TypeBaseModel

# The wrapped tool fires its own callbacks when it runs; a copy here would fire them twice.
_MIRRORED = BaseTool.model_fields.keys() - {"callbacks", "verbose"}


class ToolProxy(BaseTool):
    wrapped: BaseTool
    func: Callable[..., Any]
    """ToolNode reads a tool's function to learn what to inject. This one has its signature only."""

    @classmethod
    def around(cls, tool: BaseTool, **fields: Any) -> Self:
        mirrored = {name: copy.copy(getattr(tool, name)) for name in _MIRRORED}
        return cls(wrapped=tool, func=_signature_only(tool), **mirrored, **fields)

    @property
    def args(self) -> dict[str, Any]:
        return self.wrapped.args

    def get_input_schema(self, config: RunnableConfig | None = None) -> TypeBaseModel:
        return self.wrapped.get_input_schema(config)

    @functools.cached_property
    def _injected_args_keys(self) -> frozenset[str]:
        return self.wrapped._injected_args_keys


def _signature_only(tool: BaseTool) -> Callable[..., Any]:
    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError(f"{tool.name} is under review: call it with invoke() or ainvoke().")

    function = getattr(tool, "func", None) or getattr(tool, "coroutine", None)
    return functools.wraps(function)(refuse) if function else refuse
