"""a class that calls the mock on a public site, beside one program in an endless loop"""

from concurrent.futures import ThreadPoolExecutor

from benchmarks.client import exchange
from benchmarks.population import populated
from benchmarks.servers import public_course
from benchmarks.trial import Trial, at_most, show
from benchmarks.visitors import model_call
from courseapp.hosting.limits import LIMITS

_PATH = "/mock/v1/chat/completions"
_CLASS = 40


def run(trial: Trial) -> None:
    limit = LIMITS["mock"]
    # In full, more than the whole address may send.
    calls = (limit.per_person if trial.quick else limit.per_address) + 100
    with public_course(populated(trial, 1)) as server, ThreadPoolExecutor(4) as pool:

        def is_refused(key: str) -> bool:
            return exchange(server.port, model_call(_PATH, key=key)).status == 429

        refused = sum(pool.map(is_refused, ["runaway"] * calls))
        classmates = sum(pool.map(is_refused, (f"learner-{n}" for n in range(_CLASS))))
    show(f"the loop's calls answered, of {calls:,}", calls - refused)
    at_most(f"classmates refused, of {_CLASS}", classmates, 0)
