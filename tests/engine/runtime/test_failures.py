"""The failures that production has, and what the loop does about each."""

import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.history import exchanges
from courseapp.engine.runtime.retries import failure_in
from courseapp.engine.runtime.scenarios import play
from courseapp.engine.runtime.state import state_of
from courseapp.engine.runtime.translation import in_dialect
from courseapp.engine.wire.findings import Refusal
from tests.engine.runtime.driving import CHAT, answer, ask, of

PASSING = {
    "rate-limited": "A rate limit",
    "overloaded": "The provider is overloaded",
    "server-error": "The provider failed",
    "dropped-stream": "The stream stopped short",
    "stream-error": "An error in mid-stream",
}
LASTING = {
    "context-overflow": ("The context is full", "refused"),
    "refusal": ("The model declined", "idle"),
}
each_dialect = pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)


def titles(events):
    return [failure.title for failure in map(failure_in, events) if failure]


@each_dialect
@pytest.mark.parametrize("name", PASSING)
def test_a_passing_failure_is_retried_with_the_same_request_and_the_tool_runs_once(name, dialect):
    events = play(name, dialect)
    failed, retried, _ = exchanges(events, dialect)
    assert (titles(events), failed.request_json) == ([PASSING[name]], retried.request_json)
    assert (len(of(ev.Waited, events)), len(of(ev.Executed, events))) == (1, 1)
    assert "4 units" in answer(events)
    assert ev.load_all(map(ev.dump, events)) == events


@each_dialect
@pytest.mark.parametrize("name", LASTING)
def test_a_lasting_failure_is_not_retried(name, dialect):
    events = play(name, dialect)
    assert (*titles(events), state_of(events).phase) == LASTING[name]
    assert not of(ev.Waited, events)


def test_a_slow_stream_takes_simulated_time_and_is_no_failure():
    events = play("slow-stream", CHAT)
    assert ([event.ms for event in of(ev.Replied, events)], titles(events)) == ([4000, 4000], [])


@pytest.mark.parametrize(("retry_after", "waits"), [(None, [500, 1000]), (7, [7000, 7000])])
def test_the_loop_backs_off_or_waits_as_told_and_gives_up_after_three_tries(retry_after, waits):
    down = ev.Refused(refusal=Refusal(status=503, message="Down.", retry_after=retry_after))
    loop = ask("Hello", provider=lambda *_: down)
    assert [event.ms for event in of(ev.Waited, loop.events)] == waits
    assert (loop.state.phase, loop.state.requests) == ("refused", 3)


@each_dialect
@pytest.mark.parametrize("name", [*PASSING, *LASTING])
def test_a_failure_viewed_in_another_dialect_is_that_providers_own(name, dialect):
    def failure(events):
        found = next(event for event in events if failure_in(event))
        return found.reply.message.text if isinstance(found, ev.Replied) else found

    assert failure(in_dialect(play(name, CHAT), dialect)) == failure(play(name, dialect))
