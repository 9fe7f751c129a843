"""the delay that passing a stream through adds to its first byte"""

import re
import time
from functools import partial

import httpx

from benchmarks.client import HOST
from benchmarks.population import populated
from benchmarks.servers import course
from benchmarks.trial import Trial, at_most
from benchmarks.visitors import model_call
from courseapp.engine.mock.api.loopback import serving

_PATH = "/v1/chat/completions"


def run(trial: Trial) -> None:
    with (
        serving() as upstream,
        course(populated(trial, 1), COURSEAPP_UPSTREAMS=f"mock={upstream.url}") as server,
        httpx.Client(base_url=f"http://{HOST}:{server.port}", trust_env=False) as client,
    ):
        token = {"csrfmiddlewaretoken": client.get("/traffic/").cookies["csrftoken"]}
        page = client.post("/traffic/start/", data=token, follow_redirects=True).text
        [base_url] = re.findall(r'id="base-url" value="(.*?)"', page)
        urls = {"straight to the upstream": upstream.url, "through": f"{base_url}/via/mock"}
        contenders = {name: partial(_first_byte, client, url) for name, url in urls.items()}
        straight, through = trial.in_turns(contenders, "ms", turns=100).values()
    at_most("added, in ms", through - straight, 20)


def _first_byte(client: httpx.Client, base_url: str) -> float:
    body = model_call(_PATH, stream=True).body
    start = time.perf_counter()
    with client.stream("POST", base_url + _PATH, content=body) as response:
        chunks = response.raise_for_status().iter_raw()
        next(chunks)
        milliseconds = 1000 * (time.perf_counter() - start)
        list(chunks)
    return milliseconds
