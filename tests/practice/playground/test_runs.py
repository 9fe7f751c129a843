import json
from datetime import timedelta

import pytest
from django.db.models import F

from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.execution import Executor
from courseapp.engine.runtime.scenarios import load_scenarios
from courseapp.practice.playground import limits
from courseapp.practice.playground.event_log import ConflictError, EventLog
from courseapp.practice.playground.models import Run
from courseapp.web.learners.models import Learner
from tests.engine.runtime.driving import answer, of
from tests.practice.playground.browsing import editor, events, fields, move, phase, run_at, start

HTMX = {"HX-Request": "true", "HX-Target": "workbench"}
ACCEPT = {"review": 0, "decision": "accept"}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_scenario_opens_without_writing_anything(learner, dialect):
    for name in load_scenarios():
        response = learner.get(f"/playground/scenarios/{name}/", {"dialect": dialect})
        assert response.status_code == 200, name
    assert not Learner.objects.exists()


def test_the_home_page_offers_every_scenario(learner):
    page = learner.get("/playground/").text
    assert [name for name in load_scenarios() if f"/scenarios/{name}/" not in page] == []


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("model", ["mock-broken-json", "mock-reasoning", "mock-truncated"])
def test_every_step_of_a_run_can_be_viewed_in_another_dialect(learner, model, dialect):
    run = start(learner, "Is A7 in stock?", model=model, stream="on")
    count = learner.get(run.get_absolute_url(), {"dialect": dialect}).context["panes"].count
    for step in range(1, count + 1):
        assert f"Step {step} of" in learner.get(run.get_absolute_url(), {"step": step}).text


def test_each_step_names_its_helper_with_what_it_was_given_and_returned(learner):
    detail = learner.get("/playground/scenarios/round-trip/?step=4").context["panes"].detail
    assert [trace.gate for trace in detail.traces] == ["parse", "validate", "authorize"]
    assert (detail.traces[1].given, detail.traces[1].returned) == ("{'sku': 'A7'}", "valid")


@pytest.mark.parametrize("dialect", ["openai-chat", "openai-responses", "anthropic", "bedrock"])
def test_a_streams_marked_pieces_spell_out_the_arguments(learner, dialect):
    response = learner.get(f"/playground/scenarios/streamed-call/?step=3&dialect={dialect}")
    fragments = response.context["panes"].detail.fragments
    assert (
        "".join(json.loads(fragment.piece) for fragment in fragments if fragment.piece)
        == '{"sku":"A7"}{"sku":"B2"}'
    )
    assert fragments[-1].assembled == 'get_stock {"sku":"A7"}\nget_stock {"sku":"B2"}'


def test_the_meter_adds_up_what_each_request_was_billed(learner):
    run = start(learner, "Track the shipment for order 1042.")
    panes = learner.get(run.get_absolute_url()).context["panes"]
    usages = [event.reply.usage for event in of(ev.Replied, events(run))]
    assert [bar.total for bar in panes.bars] == [u.input_tokens + u.output_tokens for u in usages]
    assert panes.tokens["total"] == sum(bar.total for bar in panes.bars)


def test_a_step_costs_the_same_queries_however_long_the_run(learner, django_assert_num_queries):
    run = start(learner, "Is A7 in stock?", model="mock-loop", step_budget=25, stepping="")
    for _ in range(2):
        form = {"move": "step", "version": Run.objects.get().version}
        with django_assert_num_queries(9):
            learner.post(run.get_absolute_url(), form, headers=HTMX)
        for _ in range(5):
            move(learner, run, "step")


def test_the_same_form_sent_twice_makes_one_run(learner):
    form = fields(learner.get("/playground/")) | {"prompt": "Is A7 in stock?"}
    assert learner.post("/playground/", form).url == learner.post("/playground/", form).url
    url = "/playground/scenarios/refund-review/"
    form = fields(learner.get(url)) | {"move": "decide", **ACCEPT}
    run = run_at(learner.post(url, form))
    assert run_at(learner.post(url, form)) == run
    assert (Run.objects.count(), len(of(ev.Executed, events(run)))) == (2, 1)


def test_a_second_tab_cannot_decide_again_or_decide_the_next_review_by_accident(learner):
    run = start(learner, "Refund orders 1042 and 1043.")
    form = {"move": "decide", "version": run.version, **ACCEPT}
    assert learner.post(run.get_absolute_url(), form).status_code == 302
    assert learner.post(run.get_absolute_url(), form).status_code == 409
    assert (len(of(ev.Executed, events(run))), phase(run)) == (1, "review")


def test_of_two_processes_holding_one_version_only_the_first_can_claim(learner):
    stored = events(start(learner, "Refund 18 on order 1043."))
    first, second = (EventLog(Run.objects.get(), len(stored)) for _ in range(2))
    first.save([*stored, ev.UserSaid(text="first")])
    with pytest.raises(ConflictError):
        second.save([*stored, ev.UserSaid(text="second")])
    assert events(Run.objects.get())[-1] == ev.UserSaid(text="first")


def test_a_crash_inside_a_tool_is_recovered_without_running_it_again(learner, monkeypatch):
    run = start(learner, "Refund 18 on order 1043.")
    with monkeypatch.context() as patch:
        patch.setattr(Executor, "run", lambda *args: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            move(learner, run, "decide", **ACCEPT)
    assert move(learner, run, "run").status_code == 409
    Run.objects.update(updated_at=F("updated_at") - timedelta(minutes=1))
    assert "will not be run again" in learner.get(run.get_absolute_url()).text
    move(learner, run, "run")
    assert ([e.outcome for e in of(ev.Executed, events(run))], phase(run)) == (["lost"], "idle")


def test_breaking_a_finished_run_gives_the_400_its_lesson_and_an_undo(learner):
    run = start(learner, "Is A7 in stock?")
    move(learner, run, "tamper", tamper="drop-result")
    page = learner.get(run.get_absolute_url(), {"dialect": "anthropic"}).text
    assert (
        "`tool_use` ids were found without `tool_result` blocks immediately after: toolu_" in page
    )
    assert 'href="/lessons/' in page
    move(learner, run, "undo")
    move(learner, run, "run")
    assert "4 units" in answer(events(run))


def test_invalid_json_gets_its_line_and_column_and_stays_in_the_editor(learner):
    run = start(learner, "Is A7 in stock?")
    before, text = events(run), '\r\n{\r\n  "model": </textarea>'
    response = move(learner, run, "edit", text=text)
    assert "line 3, column 12" in response.context["error"]
    assert (response.status_code, fields(response)["text"], events(run)) == (422, text, before)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_model_answers_from_results_written_by_hand(learner, dialect):
    learner.cookies["dialect"] = dialect
    run = start(learner, "Is A7 in stock?", manual="on")
    call_id = of(ev.Replied, events(run))[0].reply.message.calls[0].id
    blank = fields(learner.get(run.get_absolute_url()))["text"]
    move(
        learner, run, "write", text=blank.replace("CALL_ID", call_id).replace("RESULT", "99 units")
    )
    assert "99" in answer(events(run))
    assert not of(ev.Executed, events(run))


def test_undoing_refused_results_puts_them_back_in_the_editor(learner):
    run = start(learner, "Is A7 in stock?", manual="on")
    written = [{"role": "tool", "tool_call_id": "wrong", "content": "my careful work"}]
    move(learner, run, "write", text=json.dumps(written))
    form = {"move": "undo", "version": Run.objects.get().version}
    response = learner.post(run.get_absolute_url(), form, headers=HTMX)
    assert json.loads(fields(response)["text"]) == written


def test_rewinding_takes_the_shop_back_and_forking_leaves_the_original(learner):
    run = start(learner, "Refund 18 on order 1043.")
    at_review = len(events(run)) - 1
    move(learner, run, "decide", **ACCEPT)
    fork = run_at(move(learner, run, "fork", at=at_review))
    assert (phase(fork), phase(run)) == ("review", "idle")
    assert learner.get(run.get_absolute_url()).context["orders"]["1043"].refunded == 18
    move(learner, run, "rewind", at=at_review)
    assert learner.get(run.get_absolute_url()).context["orders"]["1043"].refunded == 0


def test_a_stranger_can_neither_read_nor_change_a_run(learner, stranger):
    run = start(learner, "Refund 18 on order 1043.")
    start(stranger, "Hello")
    url, before = run.get_absolute_url(), events(run)
    attempts = [
        stranger.get(url),
        stranger.get(f"{url}export/transcript.json"),
        stranger.post(f"{url}share/"),
        move(stranger, run, "decide", **ACCEPT),
    ]
    stranger.post(f"{url}delete/")
    assert [response.status_code for response in attempts] == [404] * 4
    assert events(run) == before
    assert url not in stranger.get("/playground/").text


def test_a_shared_link_is_read_only_until_it_is_revoked(learner, stranger):
    run = start(learner, "Refund 18 on order 1043.")
    url = run.get_absolute_url()
    link = learner.post(f"{url}share/", follow=True).context["share_url"]
    assert learner.post(f"{url}share/", follow=True).context["share_url"] == link
    assert str(run.pk) not in stranger.get(link).text + stranger.get(f"{link}?tab=share").text
    decision = {"move": "decide", "version": run.version, **ACCEPT}
    assert stranger.post(link, decision).status_code == 400
    copy = run_at(stranger.post(link, {"move": "fork"}))
    assert (copy.learner != run.learner, copy.share_token, phase(run)) == (True, None, "review")
    learner.post(f"{url}share/", {"revoke": ""})
    assert stranger.get(link).status_code == 404


def test_deleting_twice_is_harmless(learner):
    url = f"{start(learner, 'Hello').get_absolute_url()}delete/"
    assert [learner.post(url).status_code for _ in range(2)] == [302, 302]
    assert not Run.objects.exists()


@pytest.mark.parametrize(
    ("prompt", "problem"),
    [(" ", "Type a message"), ("x" * 2001, "the limit is 2,000"), ("a\0b", "Null characters")],
)
def test_a_bad_prompt_is_refused_and_kept(learner, prompt, problem):
    response = learner.post("/playground/", {"prompt": prompt})
    assert problem in response.context["error"]
    assert (fields(response)["prompt"], Learner.objects.count()) == (prompt, 0)


def test_limits_on_runs_and_their_length_refuse_clearly(learner, monkeypatch):
    monkeypatch.setattr(limits, "RUNS", 1)
    monkeypatch.setattr(limits, "REQUESTS_IN_A_RUN", 2)
    run = start(learner, "Is A7 in stock?")
    assert "Delete one" in learner.post("/playground/", {"prompt": "Hi"}).context["error"]
    assert "This run is full" in move(learner, run, "say", prompt="Hi").context["error"]
    assert move(learner, run, "rewind", at=2).status_code == 302


@pytest.mark.parametrize(
    "name", ["say", "step", "decide", "tamper", "edit", "write", "undo", "rewind", "apply", "nope"]
)
def test_a_move_that_makes_no_sense_is_refused(learner, name):
    run = start(learner, "Hello")
    before = events(run)
    junk = {"at": "²", "review": "-1", "tamper": "trim", "text": "\0"}
    assert move(learner, run, name, **junk).status_code in (400, 422)
    assert events(run) == before


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("history", [[], [{"role": "user", "content": "\0<script>"}], [{}], [7]])
def test_a_strange_edit_never_breaks_a_page(learner, dialect, history):
    learner.cookies["dialect"] = dialect
    run = start(learner, "Is A7 in stock?")
    url = run.get_absolute_url()
    body = editor(learner, url) | {DIALECTS[dialect].history_key: history, "model": "a/b c\0"}
    assert move(learner, run, "edit", text=json.dumps(body)).status_code in (302, 422)
    for viewed in DIALECTS:
        for query in ("", "&tab=share", "&edit", "&step=8"):
            assert "<script>" not in learner.get(f"{url}?dialect={viewed}{query}").text
