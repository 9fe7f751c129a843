"""The Content-Security-Policy of a worker that runs a learner's code."""

import re

from django.conf import settings
from django.http import HttpRequest

from courseapp.engine.providers import DIALECTS

FILES = "/runner/files/"
# Gemini's clients mostly use its beta path, which is not the one that its dialect writes.
_OTHER_APIS = ("/mock/v1beta/", "/labs/api/", "/traffic/api/")


def worker_policy(request: HttpRequest, *, python: bool) -> str:
    """Return a policy that reaches the runtime's files and the model APIs, and nothing else.

    A worker shares the site's origin and cookies, so `'self'` would open the learner's account.
    """
    # Each provider's first folder, and not /mock/ itself, which is a page.
    paths = (dialect.url_path("mock") for dialect in DIALECTS.values())
    mock = sorted({"/mock" + re.sub(r"^(/[^/]+/).*", r"\1", path) for path in paths})
    own = f"{settings.STATIC_URL}js/runner/"
    scripts, files, *apis = map(request.build_absolute_uri, [own, FILES, *mock, *_OTHER_APIS])
    modules = [scripts, files if python else "blob:"]
    directives = {
        "default-src": ["'none'"],
        "script-src": [*modules, "'wasm-unsafe-eval'"] if python else modules,
        "connect-src": [files, *apis] if python else apis,
        # Firefox holds a worker's imports to this. A new worker would take its own script's policy,
        # but none of these scripts runs code that it is sent, and a blob inherits this policy.
        "worker-src": modules,
    }
    return "; ".join(" ".join([name, *sources]) for name, sources in directives.items())
