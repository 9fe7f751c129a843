"""Every rule, by id: what it means, why it happens and what to do about it."""

from courseapp.engine.wire.rules.catalogue import (
    declarations,
    history,
    replies,
    settings,
    shapes,
    values,
)
from courseapp.engine.wire.rules.rule import Rule

RULES: dict[str, Rule] = {
    rule.id: rule
    for group in (history, values, shapes, declarations, settings, replies)
    for rule in group.RULES
}
