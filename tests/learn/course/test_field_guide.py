from courseapp.engine.wire.profile import RECORDED, REPORTED, SEEN_ACCEPTED
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.learn.course.field_guide import Entry


def test_every_rule_has_a_verdict_with_its_evidence():
    assert [rule.id for rule in RULES.values() if not Entry(rule).forms] == []


def test_a_form_that_is_judged_differently_is_listed_apart():
    usual, *others = Entry(RULES["missing-reasoning"]).forms
    assert (usual.verdicts["Responses"], usual.verdicts["Kimi"]) == (SEEN_ACCEPTED, REPORTED)
    assert "Chat" not in usual.verdicts
    assert {"Responses": RECORDED} in [form.verdicts for form in others]
