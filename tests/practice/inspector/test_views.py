import json
import logging
import tempfile
from itertools import islice

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from courseapp.engine.inspection.examples import EXAMPLES, example_text
from courseapp.engine.inspection.inspection import inspect
from courseapp.engine.inspection.outcomes import Inspection
from courseapp.engine.inspection.symptoms import SYMPTOMS
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.rules.catalogue import RULES
from tests.engine.inspection.test_replies import reply, whole
from tests.engine.wire.generated import damaged
from tests.engine.wire.stories import CHAT, EVERY, body_of, call, findings_in, model, result, user

# No test that posts may touch the database, so each also shows that nothing is stored.
URL = "/inspector/"
BROKEN = json.dumps(body_of(CHAT, user("Secret recipe"), model(call("call_1")), user("Stop.")))


def inspected(text, status=200, **fields):
    response = Client().post(URL, {"text": text, **fields})
    assert response.status_code == status
    return response.text


def test_the_empty_page_promises_privacy_and_offers_examples(client):
    page = client.get(URL).text
    assert "never stored, logged or sent" in page
    assert all(f"?example={slug}" in page for slug in EXAMPLES)


def test_a_report_runs_from_verdict_to_repair():
    page = inspected(BROKEN)
    order = [
        "Expect a 400: a call has no result",
        "did not have response messages: call_1",
        RULES["unanswered-call"].fix,
        'href="/lessons/round-trip/',
        'class="code-note"',
        'class="joined"',
        "did not complete",
    ]
    places = [page.index(piece) for piece in order]
    assert places == sorted(places)


def test_a_sound_request_is_offered_no_repair():
    page = inspected(json.dumps(body_of(CHAT, user())))
    assert "should accept" in page
    assert 'id="repair"' not in page


@pytest.mark.parametrize(("fields", "mended"), [({"repaired": "on"}, True), ({}, False)])
def test_conversion_starts_from_the_original_or_the_repair(fields, mended):
    converted = inspected(BROKEN, to="bedrock", **fields).partition('id="convert"')[2]
    assert "toolUse" in converted
    assert ("toolResult" in converted) == mended


def test_an_error_message_alone_leads_to_its_rule():
    assert "#rule-orphan-result" in inspected(
        "No tool call found for function call output with call_id x."
    )


def test_unreadable_text_is_explained_and_kept():
    page = inspected(BROKEN[:-30], status=422)
    assert "cut off" in page
    assert "Secret recipe" in page


def test_an_upload_fills_the_form_and_is_neither_written_logged_nor_cached(
    client, caplog, monkeypatch
):
    caplog.set_level(logging.DEBUG)
    monkeypatch.delattr(tempfile, "NamedTemporaryFile")
    upload = SimpleUploadedFile("request.json", (BROKEN + " " * 1_000_000).encode("utf-16"))
    response = client.post(URL, {"file": upload}, headers={"HX-Request": "true"})
    assert "Secret recipe" in response.text.partition("hx-swap-oob")[2]
    assert "<html" not in response.text
    assert "no-store" in response["Cache-Control"]
    assert "Secret" not in caplog.text


def test_too_much_is_pointed_to_the_command_and_handed_back(settings):
    filler = "x" * settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    page = inspected(f"<é>\r\n--{filler}", status=413)
    is_handed_back = f"\n&lt;é&gt;\r\n--{filler}</textarea>" in page
    assert is_handed_back
    assert "courseapp inspect" in page


def test_a_forged_post_is_refused():
    assert Client(enforce_csrf_checks=True).post(URL, {"text": BROKEN}).status_code == 403


def test_pasted_text_stays_text():
    markup = "</textarea><script>`<b>`\0"
    body = body_of(CHAT, user(markup), model(call(markup, markup)), user(result("z", markup)))
    page = inspected(json.dumps(body | {markup: 1}), to="gemini")
    assert "<script>" not in page
    assert page.count("</textarea>") == 1


def test_a_long_request_is_shown_around_its_fault():
    steps = [m for n in range(400) for m in (model(call(f"c{n}")), user(result(f"c{n}")))]
    del steps[401]
    page = inspected(json.dumps(body_of(CHAT, user(), *steps)))
    assert '<span class="listing-title">messages[401]</span>' in page
    assert "more not shown" in page
    assert page.count("<li") < 40


@pytest.mark.parametrize("slug", EXAMPLES)
def test_each_example_shows_a_fault_in_its_dialect(client, slug):
    outcome, dialect = inspect(example_text(slug)), DIALECTS[EXAMPLES[slug].dialect]
    if isinstance(outcome, Inspection):
        assert outcome.dialect == dialect
        assert outcome.errors
        assert outcome.repair().left == []
    else:
        assert outcome.dialects == (dialect,)
    assert dialect.label in client.get(URL, {"example": slug}).text.partition('id="outcome"')[2]


def test_an_example_leaves_the_form_alone_and_can_be_converted(client):
    shown = client.get(URL, {"example": "curl"}, headers={"HX-Request": "true"}).text
    assert "<textarea" not in shown
    converted = inspected("My own paste", example="curl", to="anthropic")
    assert "tool_use_id" in converted
    assert "My own paste</textarea>" in converted
    assert "Secret recipe" in inspected(BROKEN, example="curl").partition('id="outcome"')[2]


def test_a_fault_in_every_call_makes_a_small_page_and_a_whole_download(client):
    steps = [m for n in range(1500) for m in (model(call(f"c{n}")), user("x" * 200))]
    text = json.dumps(body_of(CHAT, user(), *steps))
    fields = {"text": text, "to": "gemini", "repaired": "on"}
    page = client.post(URL, fields, headers={"HX-Request": "true"}).text
    assert len(page) < 100_000
    assert "And 1,490 more like these" in page
    response = client.post(URL, {"text": text, "download": "repaired"})
    assert "attachment" in response["Content-Disposition"]
    assert findings_in(CHAT, response.json()) == []


def test_the_verdict_says_what_was_understood_and_whose_rules_applied():
    page = inspected(BROKEN, server="mistral")
    assert "1 call and 0 results, read as OpenAI Chat Completions." in page
    assert "Server: Mistral, as you chose." in page
    assert 'value="mistral" selected' in page


def test_what_was_only_partly_understood_is_neither_sound_nor_repaired():
    part = {"type": "invocation", "callID": "a"}
    page = inspected(json.dumps([{"role": "assistant", "content": [part]}]), to="gemini")
    assert "Only part of this was understood" in page
    assert not any(piece in page for piece in ("should accept", 'id="repair"', 'id="convert"'))


def test_a_conversion_that_the_target_would_refuse_is_not_called_whole():
    converted = inspected(BROKEN, to="openai-responses").partition('id="convert"')[2]
    assert "Responses would refuse this" in converted
    assert "Everything carried over" not in converted


def test_a_failure_that_is_no_rule_leads_to_its_note():
    page = inspected("Error code: 529 - {'type': 'overloaded_error'}")
    assert "not about your transcript" in page
    assert "/notes/not-your-transcript/" in page


def test_a_reply_is_judged_but_not_repaired():
    message = {"role": "assistant", "content": '<tool_call>{"name": "stir"}</tool_call>'}
    page = inspected(json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}))
    assert "#rule-failed-generation" in page
    assert 'id="repair"' not in page


def test_an_unknown_example_is_not_found(client):
    assert client.get(URL, {"example": "nope"}).status_code == 404


@pytest.mark.parametrize("dialect", EVERY)
def test_a_wrong_type_anywhere_gets_an_answer(client, dialect):
    body = body_of(dialect, user(), model(call("a"), call("b")), user("So?", result("a")))
    # A stride that shares no factor with the number of wrong values meets each of them.
    for path, changed in islice(damaged(body), 0, None, 13):
        response = client.post(URL, {"text": json.dumps(changed), "to": CHAT})
        assert response.status_code in (200, 422), path


def test_a_sound_request_says_what_was_not_checked_and_asks_what_is_seen():
    page = inspected(json.dumps(body_of(CHAT, user())))
    assert "The reply, which was not given" in page
    assert all(f"/scenarios/{symptom.scenario}/" in page for symptom in SYMPTOMS)


@pytest.mark.django_db
@pytest.mark.parametrize("symptom", SYMPTOMS, ids=lambda symptom: symptom.seen)
def test_each_symptom_leads_to_a_passage_and_a_scenario(client, symptom):
    assert f'id="{symptom.passage}"' in client.get(f"/lessons/{symptom.lesson}/").text
    assert client.get(f"/playground/scenarios/{symptom.scenario}/").status_code == 200


def test_a_reply_is_shown_with_its_request():
    answered = whole(CHAT, reply(call("a", "read_guage")))
    page = inspected(f"{json.dumps(body_of(CHAT, user()))}\n{answered}")
    assert "Take care with this reply" in page
    assert "#rule-undeclared-call" in page
    assert 'class="code-note"' in page.partition('<span class="listing-title">Reply<')[2]
    assert 'id="repair"' not in page


def test_one_of_several_exchanges_can_be_chosen_and_converted(client):
    text = f"{json.dumps(body_of(CHAT, user('The first')))}\n{BROKEN}"
    assert "Expect a 400" in inspected(text, shown="1")
    assert "should accept this request</h2>" in " ".join(
        inspected(text, exchange="1").split()
    ).replace(" </", "</")
    download = client.post(URL, {"text": text, "shown": "1", "download": "gemini"})
    assert "The first" in download.text


def test_tools_alone_are_listed_with_who_takes_them():
    page = inspected('[{"name": "vats.stir", "inputSchema": {"type": "object"}}]')
    assert "Gemini takes it" in page
    assert "Anthropic refuses" in page


def test_an_exception_is_given_a_likely_cause():
    page = inspected("MaxTurnsExceeded: Max turns (10) exceeded")
    assert "Likely: the model keeps making the same call" in page
    assert "paste the run" in page


def test_a_langgraph_thread_is_offered_its_update_state_call():
    made = "AIMessage(content='', tool_calls=[{'name': 'stir', 'args': {}, 'id': 'a'}])"
    assert "update_state" in inspected(f"[{made}, HumanMessage(content='Well?')]")
    paused = inspected(f"{{'messages': [{made}], '__interrupt__': [Interrupt(value=1)]}}")
    assert "This run is paused for approval" in paused
    assert 'id="repair"' not in paused


def test_an_unknown_error_is_asked_what_is_seen():
    assert "what do you see?" in inspected("My agent just stops.", status=422)
