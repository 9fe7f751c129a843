"""Reading a request: its conversation, its declarations, and the English of its messages."""

from courseapp.engine.mock.reading.clauses import Clause
from courseapp.engine.mock.reading.conversation import Conversation, Step, Turn
from courseapp.engine.mock.reading.declarations import Toolset, ToolSketch
from courseapp.engine.mock.reading.fields import Field
from courseapp.engine.mock.reading.lexing import Token

__all__ = ["Clause", "Conversation", "Field", "Step", "Token", "ToolSketch", "Toolset", "Turn"]
