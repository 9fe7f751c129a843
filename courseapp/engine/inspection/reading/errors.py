UNKNOWN_FORMAT = (
    "This holds calls or results in a format that is not read here, such as a framework's own. "
    "Give it the request that was really sent."
)


class UnreadableInput(ValueError):
    """The input cannot be judged. The message names the cause, for the person who pasted it."""


class NoRequest(UnreadableInput):
    """Nothing in the text looks like a request, so it may be an error message."""
