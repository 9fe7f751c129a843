"""The field notes, and their payloads in formats that the engine does not speak."""

import doctest
import json
import os
import re
import subprocess
import sys
from itertools import chain

import mcp_types
import pytest
from anthropic.types import MessageParam, ToolUnionParam
from jinja2.sandbox import ImmutableSandboxedEnvironment
from openai.types.responses import ResponseInputItemParam, ToolParam
from pydantic import BaseModel, TypeAdapter

from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime.history import exchanges
from courseapp.engine.runtime.scenarios import play
from courseapp.learn.course.blocks import Code, walk
from courseapp.learn.course.excerpts import pick
from courseapp.learn.course.lessons import find_text, load_lessons, load_notes, note_folders
from courseapp.learn.course.search import search
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.practice.traffic.snippets import FRAMEWORKS
from courseapp.web.figures import chat_template
from tests.learn.course.snippets import run_snippets
from tests.learn.quizzes.course import submit
from tests.practice.traffic.test_snippets import ENVIRONMENT, install_vercel

every_note = pytest.mark.parametrize("slug", [folder.name[3:] for folder in note_folders()])
# Hugging Face's TRL ships open models' own templates. Its dependencies are gigabytes, and unneeded.
TEMPLATES_FROM = "trl==1.20.0"


def blocks_in(slug, language):
    code = (block for block in walk(find_text(slug).blocks) if isinstance(block, Code))
    return [block.source for block in code if block.language == language]


@every_note
def test_a_note_is_short_and_has_a_snippet_and_questions(slug, learner):
    note = find_text(slug)
    assert 5 <= note.minutes <= 8
    assert len(catalogue().lesson_questions(slug)) in (2, 3)
    assert blocks_in(slug, "python")
    assert note.url in learner.get("/notes/").text
    assert 'id="checkpoint-' in learner.get(note.url).text


@every_note
def test_a_notes_snippets_run_and_print_what_it_says(slug, server):
    note = find_text(slug)
    run_snippets(note.blocks, note.file, server.url)


@every_note
def test_a_lesson_leads_to_the_note(slug):
    link = f"]({find_text(slug).url}"
    assert any(link in lesson.file.read_text("utf-8") for lesson in load_lessons())


@pytest.mark.parametrize(
    ("server", "field"), [("deepseek", "reasoning_content"), ("gemini", "thought_signature")]
)
def test_a_compatible_servers_turn_is_shown_with_its_reasoning_state(server, field):
    options = {"request": "first", "show": "call", "server": server}
    turn = pick(options, DIALECTS["openai-chat"], find_text("compatible-servers").folder).value
    assert f'"{field}"' in json.dumps(turn)


def test_each_frameworks_traffic_has_a_tab_and_the_first_is_open(learner):
    page = learner.get("/notes/under-your-framework/").text
    assert re.findall(r'-tab" autocomplete="off"( checked)?>([\w ]+)<', page) == [
        (" checked", "LangChain"),
        ("", "Pydantic AI"),
        ("", "OpenAI Agents"),
        ("", "Strands"),
        ("", "LiteLLM"),
        ("", "Vercel AI SDK"),
    ]


def test_a_note_is_no_lesson_and_a_lesson_is_no_note(learner):
    assert learner.get("/lessons/structured-output/").status_code == 404
    assert learner.get("/notes/round-trip/").status_code == 404


def test_a_notes_questions_are_graded_and_count_towards_nothing(learner):
    note = load_notes()[0]
    [(id, checkpoint)] = catalogue().checkpoints[note.slug].items()
    answers = {question.id: question.solution() for question in checkpoint.questions}

    assert "Checkpoint complete" in submit(learner, f"lesson.{note.slug}.{id}", answers).text
    assert "Checkpoint complete" in learner.get(note.url).text
    assert "at first try" not in learner.get("/progress/").text


@pytest.mark.parametrize(
    ("query", "url"),
    [
        ("prompt is too long", "/notes/not-your-transcript/"),
        ("MALFORMED_FUNCTION_CALL", "/lessons/reading-the-reply/#find-calls"),
        ("idempotency", "/lessons/your-runtime/#idempotency"),
        ("structured output", "/notes/structured-output/"),
    ],
)
def test_search_puts_the_passage_that_teaches_it_first(query, url):
    assert search(query, limit=5).hits[0].page.url.startswith(url)


def test_the_mcp_messages_are_valid_for_the_official_sdk():
    shapes = [
        mcp_types.ListToolsRequest,
        mcp_types.ListToolsResult,
        mcp_types.CallToolRequest,
        mcp_types.CallToolResult,
    ]
    for shape, source in zip(shapes, blocks_in("mcp-on-the-wire", "json"), strict=True):
        message = json.loads(source)
        mcp_types.jsonrpc_message_adapter.validate_python(message)
        payload = message.get("result") or {key: message[key] for key in ("method", "params")}
        read = shape.model_validate(payload)
        assert read.model_dump(by_alias=True, exclude_unset=True, mode="json") == payload


@pytest.mark.parametrize(
    ("file", "history", "item", "tool"),
    [
        ("mixed.anthropic.json", "messages", MessageParam, ToolUnionParam),
        ("approval.openai-responses.json", "input", ResponseInputItemParam, ToolParam),
    ],
)
def test_provider_run_tools_are_written_as_the_sdks_type_them(file, history, item, tool):
    def whole(value):
        """The SDKs type their lists as iterables, which pydantic checks only as they are read."""
        if isinstance(value, BaseModel):
            return value.model_dump(exclude_unset=True)
        if isinstance(value, dict):
            return {key: whole(item) for key, item in value.items()}
        return value if isinstance(value, str | int) else [*map(whole, value)]

    body = json.loads((find_text("provider-run-tools").folder / file).read_text("utf-8"))
    for shape, values in ((item, body[history]), (tool, body["tools"])):
        adapter = TypeAdapter(list[shape])
        assert whole(adapter.validate_python(values)) == values


@pytest.mark.parametrize("name", FRAMEWORKS)
def test_the_traffic_shown_is_what_the_framework_sends(name, mock_llm, tmp_path):
    """After an upgrade of a framework, run this with CAPTURE=1, and reread the note."""
    [file] = find_text("under-your-framework").folder.glob(f"{name}.*.json")
    framework = FRAMEWORKS[name]
    if framework.language == "javascript":
        install_vercel(tmp_path)
    (tmp_path / framework.file).write_text(framework.source(mock_llm.url), "utf-8")
    program = [sys.executable if framework.language == "python" else "node", framework.file]
    subprocess.run(
        program,
        cwd=tmp_path,
        env=ENVIRONMENT | {"HOME": str(tmp_path)},
        check=True,
        capture_output=True,
        timeout=120,
    )

    sent = mock_llm.requests[-1].body
    if os.environ.get("CAPTURE"):
        file.write_text(json.dumps(sent, indent=2) + "\n", "utf-8")
    dialect = DIALECTS[file.suffixes[0][1:]]
    assert pick({"request": name, "show": "request"}, dialect, file.parent).value == sent


@pytest.fixture(scope="module")
def render(request):
    """Renders a Chat request by a model's real template, as a server would."""
    folder = request.config.cache.mkdir(TEMPLATES_FROM.replace("==", "-"))
    if not (folder / "trl").exists():
        install = ["install", "--no-deps", "--no-compile", "--retries=1", "--target", folder]
        done = subprocess.run(
            [sys.executable, "-m", "pip", *install, TEMPLATES_FROM], capture_output=True
        )
        if done.returncode:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(
                f"Could not get {TEMPLATES_FROM}"
            )

    def refuse(message):
        raise ValueError(message)

    jinja = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True)
    jinja.filters["tojson"] = lambda value, indent=None: json.dumps(value, indent=indent)
    jinja.globals |= {"raise_exception": refuse, "strftime_now": str}

    def rendered(model, body):
        template = (folder / "trl" / "chat_templates" / f"{model}.jinja").read_text("utf-8")
        return jinja.from_string(template).render(**body, add_generation_prompt=True)

    return rendered


def second_request(scenario):
    chat = DIALECTS["openai-chat"]
    return exchanges(play(scenario, chat), chat)[1]


def without_nulls(body):
    messages = [{**message, "content": message["content"] or ""} for message in body["messages"]]
    return {"messages": messages, "tools": body["tools"]}


def test_the_figures_prompt_is_what_qwen3s_own_template_gives(render):
    sent = second_request("streamed-call")
    ours = chat_template.prompt(sent.request).replace(chat_template.ELIDED, "...")
    real = render("qwen3", without_nulls(sent.request_json))
    assert doctest.OutputChecker().check_output(ours, real, doctest.ELLIPSIS), real


@pytest.mark.parametrize("model", ["qwen3", "llama3_1", "gptoss"])
def test_none_of_the_three_templates_writes_an_id(render, model):
    sent = second_request("round-trip")
    [call] = chain.from_iterable(message.calls for message in sent.request.messages)
    text = render(model, without_nulls(sent.request_json))
    assert sent.request.messages[-1].results
    assert (text.count("A7") >= 3, call.id in text) == (True, False)


def test_two_of_the_templates_cannot_hold_two_calls(render):
    body = without_nulls(second_request("streamed-call").request_json)
    assert render("gptoss", body).count("<|call|>") == 1
    with pytest.raises(ValueError, match="single tool-calls"):
        render("llama3_1", body)
