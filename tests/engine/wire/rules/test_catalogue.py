import json
import re

import pytest

from courseapp.engine.inspection.error_messages import field_errors, match_error
from courseapp.engine.providers import DIALECTS
from courseapp.engine.providers.openai_chat.dialect import OpenAIChat
from courseapp.engine.providers.servers import endpoints
from courseapp.engine.wire.profile import Profile, Wording
from courseapp.engine.wire.rules import check, make_finding
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.engine.wire.transcript import Message, Request
from tests.engine.wire.stories import (
    ANTHROPIC,
    CHAT,
    EVERY,
    body_of,
    call,
    model,
    named,
    result,
    tool,
    user,
)


def rules_for(text):
    return [match.rule.id for match in match_error(text)]


def worded(rule, variant, dialect):
    details = dict.fromkeys(rule.details.split(), "…")
    return make_finding(rule.key(variant), dialect, ("messages", 3), "call_x7", **details)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dialect", endpoints())
def test_every_placeholder_is_one_that_its_rule_fills(dialect):
    for rule in RULES.values():
        for variant in rule.variants:
            assert worded(rule, variant, dialect).rule == rule.id


def test_a_misspelt_placeholder_is_noticed():
    class Sixth(OpenAIChat):
        profile = Profile(wordings={"unanswered-call": Wording("No result for {nmae}.")})

    with pytest.warns(UserWarning, match="nmae"):
        assert worded(RULES["unanswered-call"], "", Sixth()).message == "No result for …."


@pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)
def test_a_profile_speaks_only_of_rules_that_exist(dialect):
    keys = {rule.key(variant) for rule in RULES.values() for variant in rule.variants}
    profile = dialect.profile
    assert {*profile.verdicts, *profile.wordings, *dict(profile.also_seen)} <= keys


@pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)
def test_every_message_leads_back_to_its_rule(dialect):
    for rule in RULES.values():
        for variant in rule.variants:
            message = worded(rule, variant, dialect).message
            if len(message.split()) < 4 or field_errors.is_one(message):
                # Too few words to be told from any other error, or told only by a real path.
                continue
            logged = f"Traceback…\nBadRequestError: 400 - {json.dumps({'message': message})}"
            assert rule.id in rules_for(logged), message


def test_an_error_names_its_provider_and_its_likeliest_rule_first():
    matches = match_error(
        "messages.9: tool_use ids were found without tool_result blocks\nimmediately after: t1. "
        "Each tool_use block must have a corresponding tool_result block in the next message."
    )
    assert [m.rule.id for m in matches] == [
        "unanswered-call",
        "result-not-adjacent",
        "result-not-first",
    ]
    assert matches[0].dialects == (DIALECTS[ANTHROPIC],)
    assert matches[0].certain


def test_part_of_a_message_is_a_partial_match():
    (match,) = match_error("must be a response to a preceeding message")[:1]
    assert (match.rule.id, match.certain) == ("orphan-result", False)


@pytest.mark.parametrize("text", ["", "Incorrect API key provided", "the tool call result id"])
def test_other_text_matches_nothing(text):
    assert rules_for(text) == []


def test_the_catalogue_keeps_the_providers_words_apart_from_ours():
    rule = RULES["duplicate-tool-name"]
    (theirs,), (ours,) = rule.templates(DIALECTS[ANTHROPIC]), rule.templates(DIALECTS[CHAT])
    assert (theirs.text, theirs.verbatim) == ("tools: Tool names must be unique.", True)
    assert not ours.verbatim
    assert RULES["empty-tool-calls"].templates(DIALECTS[ANTHROPIC]) == []
    assert RULES["malformed-arguments"].severity(DIALECTS[ANTHROPIC]) is None


def test_a_dialect_with_no_profile_of_its_own_is_judged_in_our_words():
    class Sixth(OpenAIChat):
        profile = Profile()

    body = body_of(CHAT, user(), model(call("a")), tools=[tool("read gauge")])
    found = check(Sixth().decode_request(body), Sixth())
    assert named(found) == {("unanswered-call", "a"), ("invalid-tool-name", None)}
    assert not any(finding.verbatim or re.search("[{…]", finding.message) for finding in found)


@pytest.mark.parametrize("dialect", EVERY)
def test_a_runtimes_transcript_can_be_judged_before_it_is_encoded(dialect):
    results = [Message(role="tool", parts=[result(call_id)]) for call_id in "ab"]
    request = Request(messages=[user(), model(call("a"), call("b")), *results], tools=[tool()])
    assert check(request, DIALECTS[dialect]) == []
