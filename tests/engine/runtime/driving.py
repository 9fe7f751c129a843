"""Short ways to set up and read a run."""

from dataclasses import replace

from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.loop import Loop
from courseapp.engine.runtime.toolbox import DEFAULT_CONFIG
from courseapp.engine.wire.transcript import Call, Message, Reply, Text

CHAT = DIALECTS["openai-chat"]


def begin(prompt, dialect=CHAT, *, faults=None, provider=None, **settings):
    tools = [replace(t, fault=(faults or {}).get(t.name, "none")) for t in DEFAULT_CONFIG.tools]
    loop = Loop([], dialect, **({"provider": provider} if provider else {}))
    loop.configure(replace(DEFAULT_CONFIG, **{"tools": tuple(tools), **settings}))
    loop.say(prompt)
    return loop


def ask(*args, **kwargs):
    loop = begin(*args, **kwargs)
    loop.run()
    return loop


def calling(*calls):
    """A model that makes exactly these (name, arguments) calls, and then says Done."""

    def provider(request, dialect, number, setbacks):
        parts = [
            Call(id=f"c{i}", name=name, arguments=text) for i, (name, text) in enumerate(calls)
        ]
        message = Message(role="assistant", parts=parts if number == 1 else [Text(text="Done")])
        stop = "calls" if number == 1 else "end"
        return ev.Replied(reply=Reply(id="r", model="fixed", message=message, stop=stop))

    return provider


def restarted(loop, dialect=CHAT):
    """The run as a process that has only its stored events would have it."""
    return Loop([ev.load(ev.dump(event)) for event in loop.events], dialect)


def of(kind, events):
    return [event for event in events if isinstance(event, kind)]


def answer(events):
    return of(ev.Replied, events)[-1].reply.message.text


def results(loop):
    return [event.text for event in of(ev.ResultAdded, loop.events)]
