"""Errors from a provider's validator, whose words are the same for every field.

"Missing required parameter" may be about a call's id or about the model. Only the path says which.
"""

import re
from dataclasses import dataclass

_COMPLAINTS = {
    "missing": "missing (?:required )?(?:parameter|field)|field required|is a required property"
    "|' is missing|': empty string|name cannot be empty",
    "unknown": "unknown parameter|extra inputs are not permitted|' is unsupported"
    "|cannot find field",
    "type": "invalid type|invalid value at|input should be (?:an? |')|must be a string"
    "|field is not repeating|got null",
    "oversize": "string too long",
    "spelling": "string does not match pattern|string should (?:match|have)"
    "|failed to satisfy constraint",
    "chat": "input tag 'function' found",
    "prefix": "expected an id that begins",
    "empty": "empty array",
    "long": "array too long",
}
# Both patterns read text without its spaces, since a terminal may have wrapped it anywhere.
_COMPLAINT = re.compile("|".join(f"(?P<{k}>{v})" for k, v in _COMPLAINTS.items()), re.I | re.X)
_PATH = re.compile(
    r"field`(\w++)`"
    r"|(?:messages|input|contents|tools)(?:\.?\[\d++\]|\.\d++)(?:\.?\[\d++\]|\.\w++)*+"
    r"""|(?:invalid|parameter:?|for|at)'([\w.\[\]]++)'|["']loc["']:[\[(]([^\])]{1,300}+)""",
    re.I,
)
_SCHEMA_PATH = re.compile(
    r"(?:declarations|tools)[.\[]\d++[\w.\]]{0,30}(?:parameters|input_schema)"
)
# How far from its complaint a path may be, in characters.
_NEAR = 160
_MAX_COMPLAINTS = 20

_CALL_ID = r"(tool_calls\.id|call_id|tool_use\.id|tool_use_id|tooluseid)$"
_SCHEMA = r"tools.*\.(input_schema|parameters)"
# It may be any message's, though a result's is the usual one.
_ANY_CONTENT = r"^(messages\.)?content$"
_OTHER_ROLE = re.compile(r"for'role:(?!tool)")
# The first row that fits gives the rule. A path is its names, in lower case, joined by dots.
_RULES = (
    ("missing", _CALL_ID, "missing-call-id"),
    ("missing", r"(tool_calls|tool_use|function_call)\.", "wrong-call-shape"),
    ("missing", r"^input\.(name|arguments)$", "wrong-call-shape"),
    ("missing", r"^input\.output$|function_response\.", "wrong-result-shape"),
    ("missing", r"^tools\.(custom\.|function\.)?(input_schema|parameters)$", "wrong-tool-shape"),
    ("unknown", r"^tools\.(custom\.)?(function|parameters|input_?schema)$", "wrong-tool-shape"),
    ("missing|unknown|type", _SCHEMA, "invalid-schema"),
    ("missing", r"^tools\.", "wrong-tool-shape"),
    ("unknown", r"^(tools|input|messages|contents)(\.|$)", "unknown-field"),
    ("type", r"(\.arguments|tool_use\.input|function_call(\.args)?)$", "arguments-wrong-type"),
    ("type", r"^input\.output|tool_result\.content|function_response", "result-wrong-type"),
    ("type", r"toolmessage\.content$", "result-wrong-type"),
    ("type", _ANY_CONTENT, "result-wrong-type"),
    ("spelling|oversize", _CALL_ID, "invalid-call-id"),
    ("spelling|oversize", r"^tool(s|config)\..*name$", "invalid-tool-name"),
    ("spelling|oversize", r"(function|tool_?use|^input)\.name$", "invalid-call-name"),
    ("oversize", r"\.arguments$|^input\.output|^tools\..*description$", "over-size-limit"),
    ("long", r"tool_calls$", "over-size-limit"),
    ("chat", r"^tools$", "wrong-tool-shape"),
    ("prefix", r"^input\.id$", "invalid-item-id"),
    ("empty", r"tool_calls$", "empty-tool-calls"),
    ("empty", r"^tools$", "empty-tools"),
    ("long", r"^tools$", "too-many-tools"),
)
# A validator's words are alike on several APIs, so the path tells them apart, or nothing does.
_DIALECTS = (
    ("missing", r"^tools\.function", "openai-chat"),
    ("missing|unknown|type", r"\.custom\.|input_schema|tool_use|tool_result", "anthropic"),
    ("unknown", r"^tools\.function$", "openai-responses"),
    ("missing|unknown|type|oversize|spelling", r"^tools\.function\.|tool_calls", "openai-chat"),
    ("missing|unknown|type|oversize|spelling|prefix", r"^input\.", "openai-responses"),
)


@dataclass(frozen=True, slots=True)
class FieldError:
    # None when the field has nothing to do with tools.
    rule: str | None
    # False when the text names other fields too, as a validator does for each arm of a union.
    certain: bool
    # Less likely rules that give the same words.
    others: tuple[str, ...] = ()
    # The id of the dialect that has such a field, if only one has.
    dialect: str | None = None


def names_a_schema(text: str) -> bool:
    return bool(_SCHEMA_PATH.search(text))


def is_one(message: str) -> bool:
    return bool(_COMPLAINT.search(message.replace(" ", "")))


def find(text: str) -> FieldError | None:
    text = text.replace(" ", "")
    rules: dict[str, str | None] = {}
    dialect = None
    for complaint, _ in zip(_COMPLAINT.finditer(text), range(_MAX_COMPLAINTS), strict=False):
        nearby = _PATH.finditer(text, max(complaint.start() - _NEAR, 0), complaint.end() + _NEAR)
        if path := min(nearby, key=lambda near: _gap(near, complaint), default=None):
            names = re.findall(r"[a-z_]\w*", path[path.lastindex or 0].lower())
            dotted = ".".join(names).removeprefix("body.").removeprefix("request.")
            rules.setdefault(dotted, _look_up(_RULES, complaint.lastgroup or "", dotted))
            dialect = dialect or _look_up(_DIALECTS, complaint.lastgroup or "", dotted)
    if not rules:
        return None
    certain = len(set(rules.values())) == 1 and not any(re.match(_ANY_CONTENT, p) for p in rules)
    if _OTHER_ROLE.search(text) and all(re.match(_ANY_CONTENT, path) for path in rules):
        return FieldError(None, certain=False)
    is_null = "gotnull" in text and any(re.match(_ANY_CONTENT, path) for path in rules)
    rule = next(filter(None, rules.values()), None)
    return FieldError(rule, certain, ("empty-message",) if is_null else (), dialect)


def _gap(a: re.Match[str], b: re.Match[str]) -> int:
    return max(a.start() - b.end(), b.start() - a.end())


def _look_up(rows: tuple[tuple[str, str, str], ...], complaint: str, path: str) -> str | None:
    fitting = (said for kinds, field, said in rows if complaint in kinds and re.search(field, path))
    return next(fitting, None)
