"""Small damage to valid input, so that most of it gets past the first check."""

import copy
import json
import re

from tests.engine.wire.generated import paths_in, value_at

TEXTS = [
    *("", " ", "\x00", "a\x00b", "\ud800", "\udfff x", "\r\n", "\u2028", "\u202e", "İß李🍺"),
    *("²", "٣", "0x1f", "1_0"),
    *("-1", "0", "1e999", "1e-999", "NaN", "Infinity", "9" * 19, "9" * 400, "9" * 5000),
    *("{}", "[]", "null", '""', '{"a":', '{"a":NaN}', '{"a":1e999}'),
    *('"\\ud800"', '{"a":"\\u0000"}'),
    *("[" * 3000, '{"a":' * 60 + "1" + "}" * 60, "(" * 300, "\\", "'", '"', "`", "${", "%s", "{0}"),
    *("<b>", "../x", "#", "#/$defs/x", "(a+)+$", "[", "a" * 101, "a " * 3000, "A7 and " * 200),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59"),
]  # fmt: skip
VALUES = [
    *(None, True, False, 0, -1, 0.5, 2**31, 2**63, -(2**63) - 1, 10**400, 1e308, 5e-324),
    *([], {}, [[]], [{}], [None], [1, "a"], {"": ""}, {"$ref": "#"}, {"type": []}, {"\ud800": 1}),
    *({"type": "array"}, {"allOf": [{"$ref": "#"}] * 3}, ["string", "null"], "object", "array"),
]  # fmt: skip
KEYS = """type role content id name text input arguments parts stream strict required properties
items enum const default pattern format minimum maximum multipleOf minLength maxLength minItems
anyOf oneOf allOf not $ref $defs additionalProperties tool_choice max_tokens n""".split()  # noqa: SIM905


def mutate_json(value, dice):
    root = [copy.deepcopy(value)]
    for _ in range(dice.choice((1, 1, 1, 2, 3))):
        paths = [path for path in paths_in(root) if len(path) > 1] or [(0,)]
        *above, last = dice.choice(paths)
        parent = value_at(root, above)
        borrowed = value_at(root, dice.choice(paths))
        odd = copy.deepcopy(dice.choice([dice.choice(TEXTS), dice.choice(VALUES), borrowed]))
        how = dice.random()
        if how < 0.15 and above:
            del parent[last]
        elif how < 0.35 and isinstance(parent, dict):
            parent[dice.choice(KEYS if how < 0.3 else TEXTS)] = odd
        elif how < 0.35 and above:
            parent.insert(dice.randrange(len(parent)), copy.deepcopy(parent[last]))
        elif how < 0.7 and isinstance(parent[last], str):
            parent[last] = mutate_text(parent[last], dice)
        else:
            parent[last] = odd
    return root[0]


def mutate_text(text, dice):
    """As JSON more often than not, if that is what it holds."""
    if text[:1] in ("{", "[") and dice.random() < 0.8:
        try:
            return json.dumps(mutate_json(json.loads(text), dice))
        except (ValueError, RecursionError):
            pass
    start = dice.randint(0, len(text))
    end = min(len(text), start + dice.choice((0, 1, 1, 5, 40)))
    odd = dice.choice(TEXTS)
    return dice.choice(
        [
            odd,
            text[:start],
            text[:start] + text[end:],
            text[:start] + odd + text[end:],
            text[:start] + text[start:end] * dice.choice((2, 70, 1000)) + text[end:],
            re.sub(r"\d+", lambda _: odd, text, count=1),
        ]
    )


def as_bytes(text):
    """A lone surrogate becomes invalid UTF-8, as a broken client would send it."""
    return text.encode("utf-8", "surrogatepass")
