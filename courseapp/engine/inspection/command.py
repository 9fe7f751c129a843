"""`courseapp inspect`. It imports nothing of Django's, so it needs no settings and starts fast."""

import argparse
import io
import os
import sys
from dataclasses import asdict
from pathlib import Path

from courseapp.engine.inspection import terminal
from courseapp.engine.inspection.diff import pretty, unified_diff
from courseapp.engine.inspection.inspection import Ambiguous, Inspection, inspect
from courseapp.engine.inspection.matching import ErrorMatch
from courseapp.engine.inspection.reading import Unreadable, as_text
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.findings import Finding, format_path
from courseapp.engine.wire.repair import why_left
from courseapp.engine.wire.transcript import JSONObject

SOUND, FAULTY, UNREADABLE = 0, 1, 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    names = ", ".join(DIALECTS)
    parser.description = "Find what a provider would refuse in a request that uses tools."
    parser.epilog = f"Dialects: {names}. Exits 0 without errors, 1 with errors, 2 if unreadable."
    add = parser.add_argument
    add("file", metavar="FILE", help="a request, a log, a curl command or an error; - for stdin")
    add("--json", action="store_true", help="print the report as JSON")
    add("--fix", action="store_true", help="print the repaired request, and a diff on stderr")
    add("--to", choices=DIALECTS, metavar="DIALECT", help="print the request in another dialect")
    add("--dialect", choices=DIALECTS, metavar="DIALECT", help="read it as this dialect")


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="courseapp inspect")
    add_arguments(parser)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # JSON is UTF-8, whatever a Windows pipe would choose.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    return run(parser.parse_args(argv))


def run(options: argparse.Namespace) -> int:
    try:
        return _inspect(options)
    except Unreadable as error:
        choices = error.dialects if isinstance(error, Ambiguous) else []
        hint = " or ".join(f"--dialect {dialect.id}" for dialect in choices)
        terminal.write([f"courseapp inspect: {error}", *filter(None, [hint])], sys.stderr)
        return UNREADABLE
    except BrokenPipeError:
        # `| head` has seen enough. Python would complain again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAULTY


def _inspect(options: argparse.Namespace) -> int:
    outcome = inspect(as_text(_read_source(options.file)), DIALECTS.get(options.dialect))
    if isinstance(outcome, Inspection):
        return _report(outcome, options)
    if options.fix or options.to:
        raise Unreadable("This is an error message. --fix and --to need the request that drew it.")
    if options.json:
        print(pretty(_matches_as_json(outcome)))
    else:
        terminal.write(terminal.matches(outcome), sys.stdout)
    return FAULTY


def _read_source(name: str) -> bytes:
    try:
        return sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
    except OSError as error:
        raise Unreadable(f"Cannot read {name}: {error.strerror}.") from None


def _report(inspection: Inspection, options: argparse.Namespace) -> int:
    """Standard output holds one thing: the report, or the request that was asked for."""
    body, left = inspection.body, inspection.findings
    result = inspection.as_given(body)
    report: JSONObject = {"dialect": inspection.dialect.id, "findings": [*map(_as_json, left)]}
    lines = [] if options.fix else terminal.findings(inspection)
    if options.fix:
        repair = inspection.repair()
        body, left, result = repair.body, repair.left, inspection.as_given(repair.body)
        diff = unified_diff(inspection.as_given(inspection.body), result)
        lines += terminal.repair(repair, diff)
        report["repair"] = {
            "request": result,
            "diff": "\n".join(diff),
            "changes": [asdict(change) for change in repair.changes],
            "left": [{**_as_json(finding), "reason": why_left(finding.rule)} for finding in left],
        }
    if target := DIALECTS.get(options.to):
        conversion = inspection.convert(body, target)
        result, losses = conversion.body, [str(loss) for loss in conversion.losses]
        lines += terminal.losses(losses, target)
        report["conversion"] = {"dialect": target.id, "request": result, "losses": losses}
    terminal.write((f"note: {note}" for note in inspection.notes), sys.stderr)
    if options.json:
        print(pretty(report))
    elif options.fix or options.to:
        terminal.write(lines, sys.stderr)
        print(pretty(result))
    else:
        terminal.write(lines, sys.stdout)
    return FAULTY if any(finding.severity == "error" for finding in left) else SOUND


def _as_json(finding: Finding) -> JSONObject:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "call_id": finding.call_id,
        "path": format_path(finding.path),
        "message": finding.message,
    }


def _matches_as_json(matches: list[ErrorMatch]) -> JSONObject:
    whose = matches[0].dialects
    findings = [
        {
            "rule": m.rule.id,
            "severity": "error",
            "call_id": None,
            "path": "",
            "message": m.rule.title,
        }
        for m in matches
    ]
    return {"dialect": whose[0].id if len(whose) == 1 else None, "findings": findings}
