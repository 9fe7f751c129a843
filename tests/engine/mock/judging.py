"""Plays written conversations to the mock, and judges each turn's calls.

In a file, `[name]` picks a toolset and a blank line starts a conversation. A turn is the message,
`=>`, and `none` or the calls that it needs. `*` matches any text, and `?` marks a call that may
be left out. To score a file: python -m tests.engine.mock.judging FILE
"""

import json
import re
import sys
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path

from courseapp.engine.mock.model import respond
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
            made += [spelt(call) for call in message.calls]
            request.messages += [message, *(result(call, run(call)) for call in message.calls)]
        request.messages.append(message)
        yield verdict(made, wanted), f"{prompt} -> {' '.join(made) or message.text}"


def spelt(call):
    values = (v if isinstance(v, str) else json.dumps(v) for v in call.args.values())
    return f"{call.name}({','.join(values)})".lower()


def verdict(made, wanted):
    expected = re.findall(r"(\??)(\w+\(.*?\))", wanted.lower())
    if any(not any(fnmatchcase(call, each) for _, each in expected) for call in made):
        return "wrong"
    needed = [each for is_optional, each in expected if not is_optional]
    return "right" if all(any(fnmatchcase(c, each) for c in made) for each in needed) else "passed"


if __name__ == "__main__":
    counts = Counter()
    for conversation in (each for path in sys.argv[1:] for each in conversations(path)):
        for outcome, account in play(*conversation):
            counts[outcome] += 1
            if outcome != "right":
                sys.stdout.write(f"{outcome}: {account[:190]}\n")
    sys.stdout.write(f"{dict(counts)} of {counts.total()}\n")
