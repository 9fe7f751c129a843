"""The Content-Security-Policy of a worker that runs a learner's code."""

import re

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
    files, *apis = map(request.build_absolute_uri, [FILES, *mock, *_OTHER_APIS])
    directives = {
        "default-src": ["'none'"],
        "script-src": [files, "'wasm-unsafe-eval'"] if python else ["blob:"],
        "connect-src": [files, *apis] if python else apis,
        # Otherwise `script-src` would apply, and a new worker takes its own script's policy.
        "worker-src": ["'none'"],
    }
    return "; ".join(" ".join([name, *sources]) for name, sources in directives.items())
