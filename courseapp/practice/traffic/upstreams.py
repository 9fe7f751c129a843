"""The real providers and local servers that the operator has named, and what may go to them."""

import re
from dataclasses import dataclass
from urllib.parse import quote

import httpx
from django.conf import settings

from courseapp.engine.mock.api import reading
from courseapp.engine.wire.findings import Refusal

# No user or password, which would be a key of the server's own, and no query.
_SETTING = re.compile(
    r"([A-Za-z0-9][A-Za-z0-9_.-]{0,39})=(https?://[^\s/?#@,]+(?:/[^\s?#,]*?)??)(?:/v1)?/*"
)
# No segment can be `..`, however the upstream decodes it.
_PLAIN_PATH = re.compile(r"(?:/[A-Za-z0-9][A-Za-z0-9_.:@+-]*)+")
_BEDROCK_MODEL = re.compile(r"(?<=^/model/).+(?=/)")


@dataclass(frozen=True)
class Upstream:
    name: str
    url: str

    def address(self, method: str, path: str) -> str:
        """Return the upstream's URL for a provider's path, or raise `UnreadableRequestError`."""
        is_listing = path == "/v1/models"
        if not is_listing:
            reading.find_route(path)
        if not _PLAIN_PATH.fullmatch(path):
            message = "The model's name has characters that cannot be passed on in a path."
            raise reading.UnreadableRequestError(Refusal(status=400, message=message))
        if method != (allowed := "GET" if is_listing else "POST"):
            message = f"This path takes only {allowed}."
            raise reading.UnreadableRequestError(Refusal(status=405, message=message))
        # Django has unquoted the path, and an ARN has a slash in it.
        return self.url + _BEDROCK_MODEL.sub(lambda model: quote(model[0], safe=""), path)


def parse(setting: str) -> Upstream | None:
    """Read NAME=URL. A final /v1 is dropped, because the providers' paths have their own."""
    match = _SETTING.fullmatch(setting)
    try:
        url = httpx.URL(match[2] if match else "")
    except httpx.InvalidURL:
        return None
    return Upstream(match[1], match[2]) if match and url.host and (url.port or 1) < 2**16 else None


def configured() -> dict[str, Upstream]:
    return {upstream.name: upstream for upstream in map(parse, settings.UPSTREAMS) if upstream}
