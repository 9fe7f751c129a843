import pytest
from django.utils import timezone

from courseapp.engine.mock.api import history
from courseapp.engine.providers import DIALECTS
from courseapp.practice.mock_api import stored
from courseapp.practice.mock_api.models import StoredResponse
from tests.engine.wire.generated import answered, said
from tests.practice.mock_api.calling import QUESTION, asking, post, reply_to

pytestmark = pytest.mark.django_db
RESPONSES = DIALECTS["openai-responses"]


def following(reply, *messages, **fields):
    messages = list(messages) or [answered(reply.message.calls[0].id, "06:10")]
    return asking(previous_response_id=f"resp_{reply.id}", messages=messages, **fields)


def assert_forgotten(client, request):
    response = post(client, RESPONSES, request)
    assert response.status_code == 400
    assert response.json()["error"]["code"] == "previous_response_not_found"


@pytest.mark.parametrize("model", ["mock", "mock-reasoning"])
def test_only_the_new_items_need_to_be_sent(client, model):
    first = reply_to(client, RESPONSES, asking(model=model))
    second = reply_to(client, RESPONSES, following(first, model=model))
    again = said("user", "When is high tide in Fowey?")
    third = reply_to(client, RESPONSES, following(second, again, model=model))

    assert "06:10" in second.message.text
    assert third.message.calls[0].args == {"harbour": "Fowey"}
    assert first.usage.input_tokens < second.usage.input_tokens < third.usage.input_tokens


def test_the_rules_see_the_stored_history(client):
    first = reply_to(client, RESPONSES, asking())

    ignored = post(client, RESPONSES, following(first, said("user", "Never mind.")))
    misquoted = post(client, RESPONSES, following(first, answered("call_other", "06:10")))

    assert ignored["X-Mock-Rule"] == "unanswered-call"
    assert misquoted.status_code == 400


def test_instructions_are_not_inherited(client):
    reply_to(
        client, RESPONSES, asking(messages=[said("system", "Whisper"), said("user", QUESTION)])
    )
    kept = StoredResponse.objects.get().history
    assert (QUESTION in kept, "Whisper" in kept) == (True, False)


def test_a_repeated_request_is_stored_once_in_one_query(client, django_assert_num_queries):
    stored.sweep()
    first = reply_to(client, RESPONSES, asking())
    with django_assert_num_queries(1):
        assert reply_to(client, RESPONSES, asking()) == first
    assert StoredResponse.objects.count() == 1


def test_a_response_expires_and_is_then_deleted(client):
    first = reply_to(client, RESPONSES, asking())
    StoredResponse.objects.update(expires_at=timezone.now())

    assert_forgotten(client, following(first))
    stored.sweep()
    assert not StoredResponse.objects.exists()


def test_nothing_is_kept_when_store_is_false(client):
    assert_forgotten(client, following(reply_to(client, RESPONSES, asking(store=False))))


@pytest.mark.parametrize("unknown", ["resp_never", "resp_\0", "🌊", "_"])
def test_an_unknown_id_is_refused(client, unknown):
    assert_forgotten(client, asking(previous_response_id=unknown))


def test_a_conversation_cannot_be_combined_with_a_previous_response(client):
    request = following(reply_to(client, RESPONSES, asking()), conversation="conv_1")
    assert "not both" in post(client, RESPONSES, request).json()["error"]["message"]


def test_the_oldest_make_way_when_the_store_is_full(client, monkeypatch):
    monkeypatch.setattr(stored, "MAX_TOTAL_BYTES", 2 * stored.SMALLEST_CHARGE)
    monkeypatch.setattr(stored, "_SWEEP_AFTER_BYTES", 0)
    ids = [reply_to(client, RESPONSES, asking(said("user", f"Hi\0{n}"))).id for n in range(4)]
    assert set(StoredResponse.objects.values_list("id", flat=True)) == set(ids[2:])


def test_an_overlong_history_is_answered_but_not_kept(client, monkeypatch):
    monkeypatch.setattr(history, "MAX_HISTORY_BYTES", 10)
    assert_forgotten(client, following(reply_to(client, RESPONSES, asking())))


def test_escapes_inside_a_result_do_not_spoil_the_stored_history(client):
    first = reply_to(client, RESPONSES, asking())
    odd = answered(first.message.calls[0].id, '{"time": "\\ud800 \\u0000", "height": 1e999}')
    second = reply_to(client, RESPONSES, following(first, odd))
    assert reply_to(client, RESPONSES, following(second, said("user", "Thanks"))).stop == "end"
