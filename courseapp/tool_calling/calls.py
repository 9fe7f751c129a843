"""One tool call that is waiting for a decision."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool
from pydantic_core import to_jsonable_python

from courseapp.tool_calling import arguments
from courseapp.tool_calling.arguments import ToolInput


@dataclass(frozen=True)
class PendingCall:
    tool: BaseTool
    id: str | None
    tool_input: ToolInput
    """As it arrived, injected arguments included."""
    args: dict[str, Any]
    """What the reviewer is shown."""

    @classmethod
    def validated(cls, tool: BaseTool, call_id: str | None, tool_input: ToolInput) -> "PendingCall":
        return cls(tool, call_id, tool_input, arguments.validated(tool, tool_input, call_id))

    @property
    def fingerprint(self) -> str:
        """Identify the call by what was sent, since a default may differ each time."""
        sent = arguments.visible(self.tool, arguments.as_dict(self.tool, self.tool_input))
        plain = to_jsonable_python([self.id, self.tool.name, sent], fallback=_type_name)
        return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:32]

    @property
    def injected(self) -> dict[str, Any]:
        return arguments.injected(self.tool, self.tool_input)

    def with_args(self, args: dict[str, Any]) -> dict[str, Any]:
        """The tool's input with other visible arguments. The injected ones cannot be replaced."""
        return arguments.visible(self.tool, args) | self.injected

    def invocation(self, tool_input: ToolInput) -> Any:
        """What to pass to `invoke`. With the id, the tool gives its artifact and status too."""
        if isinstance(tool_input, str):
            return tool_input
        if self.id is None:
            return dict(tool_input)
        return {"type": "tool_call", "name": self.tool.name, "args": tool_input, "id": self.id}

    def error(self, text: str) -> ToolMessage | str:
        """An error result; just its text if there is no call id to answer."""
        if self.id is None:
            return text
        return ToolMessage(text, tool_call_id=self.id, name=self.tool.name, status="error")


def _type_name(value: object) -> str:
    # Not its repr, which may hold an address.
    return type(value).__name__
