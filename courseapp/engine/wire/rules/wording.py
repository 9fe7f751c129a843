"""Turns a fault into a finding, judged and worded for one provider."""

import warnings

from courseapp.engine.wire.codec.fields import spelling_in
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Fault, Finding, Severity, format_path
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.engine.wire.transcript import Path

# A request can make an id as long as itself, and then have it quoted a thousand times.
MAX_QUOTE_LENGTH = 400


def severity_of(fault: Fault, dialect: Dialect) -> Severity | None:
    rule, _, variant = fault.key.partition("/")
    return RULES[rule].variant_severity(dialect, variant)


def finding_for(fault: Fault, dialect: Dialect) -> Finding:
    return make_finding(fault.key, dialect, _path(fault, dialect), fault.call_id, **fault.details)


def _path(fault: Fault, dialect: Dialect) -> Path:
    """Return the fault's path, as far down as the request goes and in its own spelling."""
    path, value = fault.node.path, fault.node.native.get(dialect.id)
    if value is None:
        return (*path, *fault.below)
    inside: object = value
    for step in fault.below:
        if isinstance(inside, dict) and (key := spelling_in(inside, str(step))) in inside:
            path, inside = (*path, key), inside[key]
        elif isinstance(inside, list) and isinstance(step, int) and step < len(inside):
            path, inside = (*path, step), inside[step]
        else:
            break
    return path


def make_finding(
    key: str, dialect: Dialect, path: Path, call_id: str | None = None, /, **details: object
) -> Finding:
    """Make a finding for `rule` or `rule/variant`, in the provider's words if they are known."""
    rule_id, _, variant_name = key.partition("/")
    rule = RULES[rule_id]
    variant = rule.variants[variant_name]
    i, j, *_ = (*(step for step in path if isinstance(step, int)), 0, 0)
    place = format_path(path)
    given = {"i": i, "j": j, "path": place, "id": call_id or "a call", **details}
    values = _Values({name: _clipped(value) for name, value in given.items()})
    values.setdefault("next", str(int(values["i"]) + 1))
    explanation = variant.explanation.format_map(values)
    wording = dialect.profile.wordings.get(key)
    param = wording.param if wording else variant.param
    ours = f"{place}: {explanation}" if place else explanation
    return Finding(
        rule=rule_id,
        severity=rule.variant_severity(dialect, variant_name) or "warning",
        call_id=call_id,
        path=path,
        explanation=explanation,
        fix=variant.fix or rule.fix,
        message=wording.template.format_map(values) if wording else ours,
        verbatim=wording is not None,
        param=param and param.format_map(values),
        code=wording.code if wording else None,
    )


class _Values(dict[str, str]):
    def __missing__(self, name: str) -> str:
        # The tests run with warnings as errors, and a visitor still gets the rest of the message.
        warnings.warn(f"No check fills the placeholder {{{name}}}.", stacklevel=2)
        return "…"


def _clipped(value: object) -> str:
    text = str(value)
    return text if len(text) <= MAX_QUOTE_LENGTH else f"{text[:MAX_QUOTE_LENGTH]}…"
