class Unreadable(ValueError):
    """The input cannot be judged. The message names the cause, for the person who pasted it."""


class NoRequest(Unreadable):
    """Nothing in the text looks like a request, so it may be an error message."""
