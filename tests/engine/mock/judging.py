"""Plays written conversations to the mock, and judges each turn's calls.

In a file, `[name]` picks a toolset and a blank line starts a conversation. A turn is the message,
`=>`, and the calls that it needs, or `none`, or `asks` and the calls that it should propose. `*`
matches any text, and `?` marks a call that may be left out.
To score a file: python -m tests.engine.mock.judging FILE
"""

import fnmatch
import json
import re
import sys
from collections import Counter
from pathlib import Path

from courseapp.engine.mock.model import explain, respond
from courseapp.engine.wire.transcript import Request
from tests.engine.mock.toolbox import CHAT, result, user
from tests.engine.mock.toolsets import TOOLSETS, run


def conversations(path):
    toolset = None
    for block in re.sub(r"(?m)^#.*\n", "", Path(path).read_text("utf-8")).strip().split("\n\n"):
        lines = block.strip().splitlines()
        if lines[0].startswith("["):
            toolset = lines.pop(0).strip("[]")
        if lines:
            yield toolset, [line.split(" => ") for line in lines]


def play(toolset, turns):
    """Yields each turn's verdict: right, wrong (a call that was not meant) or passed."""
    request = Request(model="mock", tools=TOOLSETS[toolset])
    for prompt, wanted in turns:
        request.messages.append(user(prompt))
        made = []
        while (message := respond(request, CHAT).message).calls:
            made += [spelt(call, call.name) for call in message.calls]
            request.messages += [message, *(result(call, run(call)) for call in message.calls)]
        outcome = verdict(made, wanted.partition("asks ")[0])
        if outcome == "right" and "asks " in wanted:
            proposed = [spelt(call, call.tool) for call in explain(request, CHAT).proposals]
            outcome = (
                "right" if verdict(proposed, wanted.partition("asks ")[2]) == "right" else "passed"
            )
        request.messages.append(message)
        yield outcome, f"{prompt} -> {' '.join(made) or message.text}"


def spelt(call, name):
    values = (shown(value) for value in call.args.values())
    return f"{name}({','.join(values)})".lower()


def shown(value):
    if isinstance(value, list):
        return "+".join(map(shown, value))
    return value if isinstance(value, str) else json.dumps(value)


def verdict(made, wanted):
    expected = re.findall(r"(\??)(\w+\(.*?\))", wanted.lower())
    if any(not any(fnmatch.fnmatchcase(call, pattern) for _, pattern in expected) for call in made):
        return "wrong"
    needed = [pattern for is_optional, pattern in expected if not is_optional]
    return "right" if all(fnmatch.filter(made, pattern) for pattern in needed) else "passed"


if __name__ == "__main__":
    counts = Counter()
    for conversation in (found for path in sys.argv[1:] for found in conversations(path)):
        for outcome, account in play(*conversation):
            counts[outcome] += 1
            if outcome != "right":
                sys.stdout.write(f"{outcome}: {account[:260]}\n")
    sys.stdout.write(f"{dict(counts)} of {counts.total()}\n")
