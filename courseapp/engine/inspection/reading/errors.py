class UnreadableInput(ValueError):
    """The input cannot be judged. The message names the cause, for the person who pasted it."""


class UnknownInput(UnreadableInput):
    """Nothing in the text is in a format that is read here. It may be an error message."""


UNKNOWN_FORMAT = (
    "This holds calls or results in a format that is not read here, such as a framework's own. "
    "Give it the request that was really sent."
)
