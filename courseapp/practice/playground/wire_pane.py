"""The wire pane: everything about one step. Only the selected step pays for this."""

from dataclasses import dataclass

from django.utils.functional import cached_property
from django.utils.safestring import SafeString

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime import history
from courseapp.engine.runtime.state import cut_at
from courseapp.practice.playground.stream_fragments import Fragment, fragments_of
from courseapp.practice.playground.viewed_run import ViewedRun
from courseapp.practice.playground.why import Why
from courseapp.web.ui.diagram import Step
from courseapp.web.ui.payload import render_payload

# These name a helper, what it was given and what it returned.
_TRACED = (ev.Checked, ev.Executed, ev.ReviewAsked)


@dataclass
class WirePane:
    viewed: ViewedRun
    step: Step

    @property
    def position(self) -> int:
        return self.step.events.start

    @property
    def event(self) -> ev.Event:
        return self.viewed.events[self.position]

    @cached_property
    def exchange(self) -> history.RunExchange | None:
        """Find the exchange whose request or response this step is."""
        near = (self.position, self.position - 1)
        return next((sent for sent in self.viewed.exchanges if sent.position in near), None)

    @property
    def is_request(self) -> bool:
        return isinstance(self.event, ev.RequestSent)

    @property
    def why(self) -> Why | None:
        if self.exchange and isinstance(self.event, ev.Replied):
            return self.viewed.reasons_for(self.exchange.number)
        return None

    @property
    def answerable(self) -> history.RunExchange | None:
        """Find the exchange that this step belongs to, if a model saw its request."""
        begun = [sent for sent in self.viewed.exchanges if sent.position <= self.position]
        return begun[-1] if begun and not begun[-1].findings else None

    @property
    def can_rewind(self) -> bool:
        return cut_at(self.viewed.events, self.position) < len(self.viewed.events)

    @property
    def payload(self) -> SafeString | None:
        match self.event:
            case ev.Replied() if self.exchange:
                title = "The stream, assembled" if self.fragments else "200 OK"
                focus = [self.viewed.dialect.stop_path]
                return render_payload(self.exchange.response_json, title=title, focus=focus)
            case ev.Tampered() | ev.Edited():
                return next_request(self.viewed, self.position + 1, since=self.position)
            case ev.Stopped():
                return next_request(self.viewed, self.position + 1)
            case ev.Checked() | ev.Executed():
                # The traces say it all.
                return None
        return self.step.payload() if self.step.payload else None

    @cached_property
    def traces(self) -> list[ev.Event]:
        events = self.viewed.events[self.step.events.start : self.step.events.stop]
        return [event for event in events if isinstance(event, _TRACED)]

    @cached_property
    def fragments(self) -> list[Fragment]:
        if not (self.exchange and isinstance(self.event, ev.Replied | ev.Failed)):
            return []
        return list(fragments_of(self.exchange))


def next_request(viewed: ViewedRun, keep: int, *, since: int | None = None) -> SafeString:
    """Render the request after the first `keep` events, marking what is new after `since`."""

    def body(count: int) -> object:
        return viewed.dialect.encode_request(history.transcript(viewed.events[:count]).request())

    previous = None if since is None else body(since)
    return render_payload(body(keep), title="The next request", previous=previous)
