"""Claude Code's session files and its `stream-json` output, as the next request would hold them."""

from collections.abc import Iterator
from itertools import dropwhile
from typing import Any

from courseapp.engine.inspection.reading.formats.history import (
    UNJUDGED_IN_SESSIONS,
    History,
    child,
    objects,
    texts,
    word,
)
from courseapp.engine.wire.transcript import JSONObject

NAME = "a Claude Code session"
_SPEAKERS = ("user", "assistant")
# Lines that are never sent, each with a key that marks it. They may quote anything, even a request.
_BOOKKEEPING = {
    "summary": "leafUuid",
    "file-history-snapshot": "snapshot",
    "queue-operation": "operation",
    "last-prompt": "lastPrompt",
    "system": "subtype",
    "result": "subtype",
    "stream_event": "session_id",
}


def claims(item: JSONObject) -> bool:
    kind = word(item, "type")
    if kind in _SPEAKERS and "content" in child(item, "message"):
        return True
    return bool(kind) and ("parentUuid" in item or _BOOKKEEPING.get(kind) in item)


def read(items: list[Any]) -> Iterator[History]:
    history = History(NAME, "anthropic", unjudged=UNJUDGED_IN_SESSIONS)
    for index, item in enumerate(items):
        if not (isinstance(item, dict) and claims(item)):
            history.pass_over(item, (index,))
    lines = _live_lines(objects(items), history.notes)
    spoken = [line for line in lines if line.get("type") in _SPEAKERS]
    for line in spoken:
        if line.get("isApiErrorMessage"):
            history.error = " ".join(part.text for part in texts(_blocks(line)))
        elif line["type"] == "assistant":
            history.error = ""
    sent = [line for line in spoken if not line.get("isApiErrorMessage")]
    if lines and lines[0] is items[0] and word(lines[0], "parentUuid"):
        history.notes.append("This starts in mid-session, so any opening results were passed over.")
        sent = list(dropwhile(lambda line: "tool_result" in map(_kind, _blocks(line)), sent))
    history.wire = _messages(sent)
    if left_out := sum(line.get("type") in _SPEAKERS for line in objects(items)) - len(spoken):
        history.notes.append(
            f"Only what would be sent was read. Messages left out as compacted, rewound, repeated "
            f"or a subagent's: {left_out:,}."
        )
    yield history


def _live_lines(lines: list[JSONObject], notes: list[str]) -> list[JSONObject]:
    """Return the lines of the main conversation's latest branch, since its last compaction."""
    main = [n for n in lines if not (n.get("isSidechain") or n.get("parent_tool_use_id"))]
    # A subagent has a file of its own, in which every line is a side chain.
    lines = main if any(line.get("type") in _SPEAKERS for line in main) else lines
    lines = list({word(line, "uuid") or at: line for at, line in enumerate(lines)}.values())
    if not any("parentUuid" in line and "uuid" in line for line in lines):
        cuts = [at for at, line in enumerate(lines) if line.get("subtype") == "compact_boundary"]
        return lines[max(cuts, default=0) :]
    lines = [line for line in lines if "uuid" in line or line.get("type") in _SPEAKERS]
    return _with_parallel_calls(lines, _branch(lines, notes))


def _branch(lines: list[JSONObject], notes: list[str]) -> set[int]:
    """Return the positions of the last message and its ancestors."""
    position = {word(line, "uuid"): at for at, line in enumerate(lines) if word(line, "uuid")}
    at = max((n for n, line in enumerate(lines) if line.get("type") in _SPEAKERS), default=-1)
    branch: set[int] = set()
    gaps, head = 0, None
    while at >= 0 and at not in branch:
        branch.add(at)
        if at == head:
            break
        if lines[at].get("parentUuid", "") is None:
            # A compaction may keep the latest messages as they were, beside its summary.
            kept = child(child(lines[at], "compactMetadata"), "preservedSegment")
            head, at = (position.get(word(kept, key), -1) for key in ("headUuid", "tailUuid"))
            continue
        parent = position.get(word(lines[at], "parentUuid"))
        gaps += parent is None and at > 0
        at = at - 1 if parent is None else parent
    if gaps:
        notes.append(f"Lines whose parent is missing were joined to the line above: {gaps:,}.")
    return branch


def _with_parallel_calls(lines: list[JSONObject], branch: set[int]) -> list[JSONObject]:
    """Add the other calls of each reply and their results, which hang off the branch."""
    replies = {_reply_id(lines[at]) for at in branch} - {""}
    kept = branch | {at for at, line in enumerate(lines) if _reply_id(line) in replies}
    blocks = [block for at in kept for block in _blocks(lines[at])]
    waiting = {word(block, "id") for block in blocks if block.get("type") == "tool_use"}
    waiting -= {word(block, "tool_use_id") for block in blocks}
    for at, line in enumerate(lines):
        if answered := waiting & {word(block, "tool_use_id") for block in _blocks(line)}:
            kept.add(at)
            waiting -= answered
    return [lines[at] for at in sorted(kept)]


def _messages(lines: list[JSONObject]) -> list[JSONObject]:
    """Join the lines of each turn: every block has its own, and results arrive between calls."""
    messages: list[JSONObject] = []
    latest: dict[str, JSONObject] = {}
    for line in lines:
        role, reply = line["type"], _reply_id(line)
        blocks = [b for b in _blocks(line) if b.get("type") != "text" or word(b, "text").strip()]
        if not blocks:
            continue
        if reply not in latest and not (messages and messages[-1]["role"] == role):
            messages.append({"role": role, "content": []})
        message = latest.get(reply, messages[-1])
        message["content"] += blocks
        if reply:
            latest = {reply: message}
    for message in messages:
        message["content"].sort(key=lambda block: block.get("type") != "tool_result")
    return messages


def _kind(block: JSONObject) -> str:
    return word(block, "type")


def _reply_id(line: JSONObject) -> str:
    return word(child(line, "message"), "id") if line.get("type") == "assistant" else ""


def _blocks(line: JSONObject) -> list[JSONObject]:
    content = child(line, "message").get("content")
    return [{"type": "text", "text": content}] if isinstance(content, str) else objects(content)
