import json
import os
import subprocess
import sys

import pytest
from django.core.management import call_command

from courseapp.engine.inspection import command
from courseapp.engine.inspection.command import main
from tests.engine.wire.stories import (
    ANTHROPIC,
    CHAT,
    body_of,
    call,
    findings_in,
    model,
    result,
    user,
)

SOUND = body_of(CHAT, user(), model(call("a")), user(result("a")))
BROKEN = body_of(CHAT, user(), model(call("a")), user("Stop."), parallel=False)
DOUBTFUL = body_of(CHAT, user(), model(call("a", arguments="{")), user(result("a")))


@pytest.fixture
def run(tmp_path, capsys):
    def run(source, *options):
        file = tmp_path / "request"
        text = source if isinstance(source, str | bytes) else json.dumps(source)
        file.write_bytes(text.encode() if isinstance(text, str) else text)
        return main([str(file), *options]), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("body", "status", "first_line"),
    [
        (SOUND, 0, "the provider should accept this request"),
        (DOUBTFUL, 0, "1 warning"),
        (BROKEN, 1, "1 error"),
    ],
)
def test_only_errors_fail(run, body, status, first_line):
    code, out, _ = run(body)
    assert (code, out.split("\n")[0]) == (status, f"OpenAI Chat Completions: {first_line}")


def test_the_json_report_has_a_fixed_shape(run):
    (finding,) = findings_in(CHAT, BROKEN)
    report = json.loads(run(BROKEN, "--json")[1])
    assert (report["verdict"], report["understood"]["calls"]) == ("errors", 1)
    assert {key: report[key] for key in ("dialect", "findings")} == {
        "dialect": CHAT,
        "findings": [
            {
                "rule": "unanswered-call",
                "severity": "error",
                "call_id": "a",
                "path": "messages[1].tool_calls[0]",
                "message": finding.message,
            }
        ],
    }


def test_unreadable_input_exits_with_2_and_prints_only_the_cause(run, capsys):
    code, out, err = run(json.dumps(BROKEN)[:-9], "--json")
    assert (code, out) == (2, "")
    assert "cut off" in err
    assert main(["no-such-file.json"]) == 2
    assert "Cannot read no-such-file.json" in capsys.readouterr().err


def test_fix_prints_a_request_that_passes_and_tells_what_it_did_apart(run):
    code, out, err = run(BROKEN, "--fix")
    assert (code, findings_in(CHAT, json.loads(out))) == (0, [])
    assert '+      "tool_call_id": "a",' in err
    assert "mended unanswered-call" in err


def test_fix_fails_while_an_error_is_left_and_keeps_a_list_a_list(run):
    history = body_of(CHAT, user(), model(call("a")), user(result("z")))["messages"]
    code, out, err = run(history, "--fix")
    assert (code, json.loads(out)) == (1, history)
    assert "left orphan-result" in err


def test_fix_and_to_convert_the_repaired_request(run):
    code, out, _ = run(BROKEN, "--fix", "--to", "gemini", "--json")
    conversion = json.loads(out)["conversion"]
    assert (code, findings_in("gemini", conversion["request"])) == (0, [])
    assert any("parallel" in loss for loss in conversion["losses"])
    assert json.loads(run(BROKEN, "--fix", "--to", "gemini")[1]) == conversion["request"]


def test_a_named_dialect_is_not_second_guessed(run):
    code, out, _ = run(SOUND, "--dialect", ANTHROPIC)
    assert code == 1
    assert "wrong-call-shape" in out


def test_an_error_message_finds_its_rule(run):
    code, out, _ = run("400: Duplicate function declaration found: stir", "--json")
    report = json.loads(out)
    assert (code, report["dialect"], report["findings"][0]["rule"]) == (
        1,
        "gemini",
        "duplicate-tool-name",
    )


def test_an_error_that_is_not_about_the_transcript_says_so(run):
    code, out, _ = run("prompt is too long: 213462 tokens > 200000 maximum")
    assert (code, "not about the transcript" in out) == (1, True)
    (cause,) = json.loads(run("Overloaded", "--json")[1])["causes"]
    assert (cause["id"], cause["about_transcript"]) == ("overload", False)


def test_a_request_that_was_refused_fails_though_it_shows_no_fault(run):
    code, out, _ = run(f"{json.dumps(SOUND)}\n400 gemma3 does not support tools", "--json")
    assert (code, json.loads(out)["findings"][0]["rule"]) == (1, "tools-unsupported")


@pytest.mark.parametrize("options", [(), ("--json",), ("--fix",), ("--to", "gemini")])
def test_what_was_only_partly_understood_is_neither_passed_nor_rewritten(run, options):
    part = {"type": "invocation", "callID": "a", "state": {"output": "Refunded"}}
    code, out, err = run([{"role": "assistant", "content": [part]}], *options)
    assert (code, out) == (2, "")
    assert "messages[0].content[0]" in err


@pytest.mark.parametrize("words", ["Crème brûlée?", "库存 🍺"])
def test_a_stray_byte_is_never_written_out(run, words):
    saved = json.dumps(body_of(CHAT, user(words), user("#")), ensure_ascii=False, indent=1)
    line = saved[: saved.index("#")].count("\n") + 1
    status, out, err = run(saved.encode().replace(b"#", b"\xa3"), "--fix")
    assert (status, out) == (2, "")
    assert f"Line {line} has a byte that is not UTF-8" in err


@pytest.mark.parametrize(
    ("source", "options", "server", "said"),
    [
        (SOUND, (), None, "OpenAI, assumed"),
        (SOUND, ("--server", "kimi"), "kimi", "Kimi, as you chose"),
        (
            f"POST https://api.mistral.ai/v1/chat/completions {json.dumps(SOUND)}",
            (),
            "mistral",
            "host",
        ),
        (SOUND | {"model": "deepseek-chat"}, (), "deepseek", "model's name"),
    ],
)
def test_the_report_says_which_server_it_assumed(run, source, options, server, said):
    assert said in run(source, *options)[1].split("\n")[2]
    assert json.loads(run(source, *options, "--json")[1])["server"] == server


def test_repeated_findings_are_counted_and_json_has_them_all(run):
    body = body_of(ANTHROPIC, user(), model(*(call(f"c{n}") for n in range(500))))
    out = run(body)[1]
    assert (out.count("messages[1]"), "And 490 more" in out) == (10, True)
    assert len(json.loads(run(body, "--json")[1])["findings"]) == 500


def test_input_over_the_limit_is_refused(run, monkeypatch):
    monkeypatch.setattr(command, "MAX_MEGABYTES", 1)
    code, out, err = run(json.dumps(SOUND).ljust(2**20 + 1))
    assert (code, out, "over 1 MB" in err) == (2, "", True)
    assert run(json.dumps(SOUND).ljust(2**20))[0] == 0


def test_the_input_cannot_drive_the_terminal(run):
    out = run(body_of(CHAT, user(), model(call("a", "x\x1b[2J\ny"))))[1]
    assert "x\\x1b[2J\\ny" in out


def test_django_knows_the_command_too(tmp_path, capsys):
    (file := tmp_path / "request").write_text(json.dumps(SOUND))
    call_command("inspect", str(file))
    assert "should accept this request" in capsys.readouterr().out


def test_it_reads_stdin_without_django_langchain_or_a_data_folder(tmp_path):
    program = (
        "import atexit, sys; from courseapp.cli import main\n"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, "inspect", "-", "--json"],
        input=json.dumps(BROKEN).encode("utf-16"),
        env={
            **os.environ,
            "COURSEAPP_DATA_DIR": str(tmp_path / "data"),
            "DATABASE_URL": "nonsense",
        },
        capture_output=True,
    )
    assert (done.returncode, json.loads(done.stdout)["dialect"]) == (1, CHAT)
    assert not {b"django", b"langchain_core", b"langgraph"} & set(done.stderr.split())
    assert not (tmp_path / "data").exists()
