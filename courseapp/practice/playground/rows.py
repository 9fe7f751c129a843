"""The rows of the conversation and the token meter.

A long run has hundreds, and in a template they were the main cost of each step.
"""

from dataclasses import dataclass, field
from html import escape

from courseapp.engine.wire.transcript import Call, Usage
from courseapp.web.ui.chips import chip, printable

BAR_HEIGHT = 56


@dataclass(slots=True)
class Link:
    """What selects a step."""

    url: str
    query: str
    # Its number, or 0 if it is in a part of the run that is not on view.
    step: int = 0

    @property
    def href(self) -> str:
        return f"{self.url}?{self.query}#wire"

    @property
    def attributes(self) -> dict[str, str]:
        return {"href": self.href, "data-step": str(self.step)}

    def html(self, element_id: str, *, is_current: bool) -> str:
        # A list is one tab stop, however long, and the arrow keys move within it.
        state = 'aria-current="true"' if is_current else 'tabindex="-1"'
        return f'id="{element_id}" href="{escape(self.href)}" data-step="{self.step}" {state}'


@dataclass(slots=True)
class Remark:
    """One entry in the conversation."""

    speaker: str
    role: str
    text: str = ""
    calls: list[Call] = field(default_factory=list)
    call_id: str | None = None
    failed: bool = False

    def html(self, link: str) -> str:
        inside = []
        if self.speaker:
            quoted = f" {chip(self.call_id, short=True)}" if self.call_id else ""
            inside.append(f"<b>{_text(self.speaker)}{quoted}</b>")
        if self.text:
            inside.append(f'<span class="pg-words">{_text(self.text)}</span>')
        for call in self.calls:
            words = _text(f"{call.name} {call.arguments[:200]}")
            inside.append(f'<span class="pg-call">{chip(call.id or "", short=True)} {words}</span>')
        classes = f"pg-remark role-{self.role}{' failed' if self.failed else ''}"
        return f'<li><a class="{classes}" {link}>{" ".join(inside)}</a></li>'


@dataclass(slots=True)
class Bar:
    """What one request was billed."""

    number: int
    position: int
    usage: Usage

    @property
    def total(self) -> int:
        return self.usage.input_tokens + self.usage.output_tokens

    def html(self, link: str, tallest: int) -> str:
        scale = BAR_HEIGHT / max(tallest, 1)
        # The shorter bar is drawn over the whole, which leaves the output showing at the top.
        rects = "".join(
            f'<rect class="role-{role}" width="100%" y="{BAR_HEIGHT - tokens * scale:.1f}" '
            f'height="{tokens * scale:.1f}"/>'
            for role, tokens in (("model", self.total), ("app", self.usage.input_tokens))
        )
        return (
            f"<li><a {link}><span>{self.total}</span> "
            f'<svg width="100%" height="{BAR_HEIGHT}" aria-hidden="true">{rects}</svg><span>'
            f'<span class="visually-hidden">tokens in request </span>#{self.number}</span></a></li>'
        )


def _text(text: str) -> str:
    return escape(printable(text))
