"""Every rule, by id: what it means, why it happens and what to do about it."""

from courseapp.wire.rules.catalogue import declarations, history, values
from courseapp.wire.rules.rule import Rule

RULES: dict[str, Rule] = {
    rule.id: rule for rule in (*history.RULES, *values.RULES, *declarations.RULES)
}
