"""Attempts at the experiments, right and wrong, that are not their solutions."""

import re
from urllib.parse import urlencode

import pytest
from django.http import QueryDict

from courseapp.learn.course.rendering import WRITTEN_ORIGIN
from tests.learn.course.experimenting import run_programs
from tests.learn.course.test_activities import LESSONS, NOTES, experiments_in

RIGHT, WRONG = True, False
# By experiment: whether the attempt does it, a pattern in the snippet, and what replaces that.
ATTEMPTS = {
    "drop-the-call": [
        (RIGHT, r"(?m)^(?=.*exactly as it came)", "# "),
        (WRONG, r"(?m)^(.*exactly as it came)", r"\1\n\1"),
        (WRONG, r"tools=TOOLS", "tools=4"),
    ],
    "lie-to-the-model": [
        (RIGHT, r"get_stock\(\*\*args\)", '{"units": "90"}'),
        (RIGHT, r"get_stock\(\*\*args\)", '{"stock": "90 units"}'),
        (WRONG, r"\Z", "\nprint(90)"),
    ],
    "mend-the-pairing": [
        (RIGHT, r"reversed\(calls\)", "calls"),
        (RIGHT, r"zip\(calls,", "zip(reversed(calls),"),
        (WRONG, r"json.dumps\(get_stock\(.*\)\)\)", """'{"units": 4}'"""),
    ],
    "describe-the-tool": [
        (RIGHT, r"Gets TRK data.", "Tracks a parcel and gives its location."),
        (RIGHT, r"Gets TRK data.", "Use this when a customer asks where their parcel is"),
        (WRONG, r'.*declare\("order_info.*\n', ""),
        (WRONG, r"Where is my parcel\?", "Get TRK data."),
    ],
    "make-amount-nullable": [
        (RIGHT, r" = Field\(None.*", ""),
        (RIGHT, r"Field\(None,", "Field(...,"),
        (WRONG, r'"strict": True', '"strict": False'),
        (WRONG, r" \| None = Field\(None, ", " = Field("),
    ],
    "force-only-the-first": [
        (RIGHT, r"choice=REQUIRED", "choice=AUTO if len(history) > 1 else REQUIRED"),
        (WRONG, r"choice=REQUIRED", "choice=AUTO"),
        (WRONG, r"choice=REQUIRED", "choice=REQUIRED if step < 3 else AUTO"),
    ],
    "find-every-id": [
        (RIGHT, r"broken.tool_calls", "broken.invalid_tool_calls + broken.tool_calls"),
        (RIGHT, r"print\(\"owed.*", "print([call['id'] for call in broken.invalid_tool_calls])"),
        (WRONG, r"\Z", "\nprint(broken)"),
    ],
    "answer-every-call": [
        (RIGHT, r"(?=    return call_id)", "    if sku == 'Z0': return call_id, 'No product Z0'\n"),
        (WRONG, r"(?=    return call_id)", "    if sku == 'Z0': return call_id, ''\n"),
        (WRONG, r"(?=    return call_id)", "    if sku == 'Z0': return call_id, '0 units'\n"),
        (WRONG, r'"Z0"', '"A7"'),
    ],
    "share-one-buffer": [
        (RIGHT, r"(?=    buffers\[position\])", "    position = 'all'\n"),
        (WRONG, r"buffers\[position\] =", "buffers[0] ="),
    ],
    "raise-the-limit": [
        (RIGHT, r"limit=1024", "limit=100_000"),
        (WRONG, r"limit=1024", "limit=4096"),
        (WRONG, r'"mock-truncated"', '"mock"'),
        (WRONG, r'reply\["stop"\] in FINISHED', "True"),
    ],
    "allow-unknown-keys": [
        (RIGHT, r'"forbid"', '"ignore"'),
        (WRONG, r', "dry_run": true', ""),
    ],
    "write-a-useful-error": [
        (RIGHT, r"KeyError", "unknown product A77. Did you mean A7?"),
        (RIGHT, r"KeyError", "no such product. Try A7."),
        (RIGHT, r"KeyError", "A77 does not exist. Use A7 instead."),
        (RIGHT, r"KeyError", "no product A77. The closest match is A7."),
        (WRONG, r"KeyError", "no product A77."),
    ],
    "trust-the-session": [
        (RIGHT, r"self.customer_id:", "customer or self.customer_id != customer:"),
        (RIGHT, r"(?s)    customer_id: str\n(.*)self.customer_id", r"\1customer"),
        (WRONG, r"!= self.customer_id", "!= None"),
        (WRONG, r"OWNERS.get\(self.order_id\) != self.customer_id", "self.customer_id != customer"),
    ],
    "edit-as-the-manager": [
        (RIGHT, r"    return None", "    args['amount'] /= 2\n    return args"),
        (WRONG, r"    return None", "    return args"),
        (WRONG, r'\("1042", 10\)', '("1042", 32)'),
    ],
    "spend-fewer-tokens": [
        (RIGHT, r"model\)\)", "model, max_steps=50, token_budget=3000))"),
        (WRONG, r"model\)\)", "model, token_budget=1))"),
        (WRONG, r"model\)\)", "model, max_steps=2))"),
    ],
    "move-the-clock": [
        (RIGHT, r'\[f"It is \{clock\}.", RULES,', '[RULES, f"It is {clock}.",'),
        (WRONG, r'f"It is \{clock\}.", ', ""),
        (WRONG, r"09:15", "09:14"),
    ],
    "cut-before-a-question": [
        (RIGHT, r"-2:", "-4:"),
        (RIGHT, r"-2:", "4:"),
        (WRONG, r"-2:", "-1:"),
        (WRONG, r"-2:", "-6:"),
    ],
    "keep-the-real-result": [
        (
            RIGHT,
            r"\nprint.*",
            "\nstored += [ToolMessage('OK', tool_call_id='call_1')]\n"
            "for message in mended(stored): print(message.content)",
        ),
        (WRONG, r"message.type for", "message.content for"),
    ],
    "restore-call-order": [(RIGHT, r"\[b2, a7\]", "[a7, b2]"), (WRONG, r"call_a7", "other")],
}


@pytest.mark.parametrize("dialect", ["openai-chat", "gemini"])
def test_an_attempt_is_judged_by_what_it_shows(dialect, server):
    cases, programs = [], []
    for slug in LESSONS + NOTES:
        for experiment, sources, position in experiments_in(slug, dialect):
            here = [source.replace(WRITTEN_ORIGIN, server.url) for source in sources]
            for is_right, pattern, new in ATTEMPTS.get(experiment.id, ()):
                attempt, found = re.subn(pattern, new, here[position], count=1)
                assert found, pattern
                cases.append((experiment, is_right, new))
                programs.append([*here[:position], attempt])
    assert len(cases) == sum(map(len, ATTEMPTS.values()))
    misjudged = [
        f"{experiment.id}, {new!r}: {run['output']}"
        for (experiment, is_right, new), run in zip(cases, run_programs(programs), strict=True)
        if (experiment.answer_in(QueryDict(urlencode(run, doseq=True))) is not None) != is_right
    ]
    assert not misjudged, "\n".join([f"{len(misjudged)} of {len(cases)}", *misjudged])
