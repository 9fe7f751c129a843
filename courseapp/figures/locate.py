from collections.abc import Iterator

from courseapp.wire.transcript import Path


def paths_to(wanted: object, value: object, path: Path = ()) -> Iterator[Path]:
    """Where a value stands in a payload, so that a figure need not know any dialect's layout."""
    if value == wanted:
        yield path
    elif isinstance(value, dict | list):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from paths_to(wanted, member, (*path, key))
