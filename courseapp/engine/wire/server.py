"""A server that speaks one of OpenAI's dialects, but accepts and refuses in its own way."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from courseapp.engine.wire.profile import Profile


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Server:
    id: str
    label: str
    # How it differs from OpenAI, and the evidence for each difference. `Code` is in backticks.
    summary: str
    # By the id of each dialect that it speaks.
    profiles: Mapping[str, Profile] = field(repr=False)
    # Its own hosts, each with any below it.
    hosts: tuple[str, ...] = ()
    # The names, from their start, that only this server gives to its models.
    models: re.Pattern[str] | None = None
