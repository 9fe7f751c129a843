"""Every rule, by id: what it means, why it happens and what to do about it."""

from courseapp.engine.wire.rules.catalogue import declarations, history, values
from courseapp.engine.wire.rules.rule import Rule

RULES: dict[str, Rule] = {
    rule.id: rule for rule in (*history.RULES, *values.RULES, *declarations.RULES)
}
