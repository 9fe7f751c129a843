"""Read a model's tool calls, and put a person in front of the ones that matter.

The helpers work on LangChain's own messages and tools, and need no Django settings.
"""

from courseapp.tool_calling.decorators import human_in_the_loop, human_in_the_loop_async
from courseapp.tool_calling.handlers import HumanInterruptHandler, InterruptParams
from courseapp.tool_calling.messages import has_tool_calling, parse_tool_calling

__all__ = [
    "HumanInterruptHandler",
    "InterruptParams",
    "has_tool_calling",
    "human_in_the_loop",
    "human_in_the_loop_async",
    "parse_tool_calling",
]
