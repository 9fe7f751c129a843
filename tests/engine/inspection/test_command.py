import json
import os
import subprocess
import sys

import pytest
from django.core.management import call_command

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
        file.write_text(source if isinstance(source, str) else json.dumps(source))
        return main([str(file), *options]), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("body", "status", "first_line"),
    [(SOUND, 0, "no faults found"), (DOUBTFUL, 0, "1 warning"), (BROKEN, 1, "1 error")],
)
def test_only_errors_fail(run, body, status, first_line):
    code, out, _ = run(body)
    assert (code, out.split("\n")[0]) == (status, f"OpenAI Chat Completions: {first_line}")


def test_the_json_report_has_a_fixed_shape(run):
    (finding,) = findings_in(CHAT, BROKEN)
    assert json.loads(run(BROKEN, "--json")[1]) == {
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


def test_the_input_cannot_drive_the_terminal(run):
    out = run(body_of(CHAT, user(), model(call("a", "x\x1b[2J\ny"))))[1]
    assert "x\\x1b[2J\\ny" in out


def test_django_knows_the_command_too(tmp_path, capsys):
    (file := tmp_path / "request").write_text(json.dumps(SOUND))
    call_command("inspect", str(file))
    assert "no faults found" in capsys.readouterr().out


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
