"""Bytes to text, for every file that a person hands in."""

import json


class EncodingError(ValueError):
    def __init__(self, encoding: str, line: int) -> None:
        self.encoding, self.line = encoding.upper(), line
        super().__init__(f"Line {line:,} has a byte that is not {self.encoding}.")


def decode(data: bytes) -> str:
    """Decode UTF-8, or UTF-16 or -32 as a byte order mark says. Raises `EncodingError`."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding)
        raise EncodingError(error.encoding, before.count("\n") + 1) from None
