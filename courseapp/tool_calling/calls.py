"""One tool call that is waiting for a decision."""

from dataclasses import dataclass
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool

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
