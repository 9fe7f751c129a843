"""The tool loop, as a list of events. Only `loop` and what it uses import LangChain."""
