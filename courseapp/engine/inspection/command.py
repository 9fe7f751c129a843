"""`courseapp inspect`. It imports nothing of Django's, so it needs no settings and starts fast."""

import argparse
import io
import os
import sys
from contextlib import nullcontext
from pathlib import Path

from courseapp.engine.inspection import json_report, terminal
from courseapp.engine.inspection.diff import pretty, unified_diff
from courseapp.engine.inspection.error_messages import Diagnosis
from courseapp.engine.inspection.inspection import Outcome, inspect
from courseapp.engine.inspection.outcomes import Inspection
from courseapp.engine.inspection.reading import UnreadableInput, as_text
from courseapp.engine.inspection.requests import Ambiguous
from courseapp.engine.inspection.thread_repair import update_state_call
from courseapp.engine.providers import DIALECTS
from courseapp.engine.providers.servers import SERVERS

SOUND, FAULTY, UNREADABLE = 0, 1, 2
MAX_MEGABYTES = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    names = ", ".join(DIALECTS)
    parser.description = "Find what went wrong in a request or a reply that uses tools."
    parser.epilog = f"Dialects: {names}. Exits 0 without errors, 1 with errors, 2 if unreadable."
    add = parser.add_argument
    add(
        "file",
        metavar="FILE",
        help=f"a request, history, trace, reply or error, up to {MAX_MEGABYTES} MB; - for stdin",
    )
    add("--json", action="store_true", help="print the report as JSON")
    add("--fix", action="store_true", help="print the repaired request, and a diff on stderr")
    add("--to", choices=DIALECTS, metavar="DIALECT", help="print the request in another dialect")
    add("--dialect", choices=DIALECTS, metavar="DIALECT", help="read it as this dialect")
    add("--exchange", type=int, default=0, metavar="N", help="of several exchanges, take this one")
    add("--server", choices=SERVERS, help="judge it by this OpenAI-compatible server's rules")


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
    except UnreadableInput as error:
        choices = error.dialects if isinstance(error, Ambiguous) else []
        hint = " or ".join(f"--dialect {dialect.id}" for dialect in choices)
        terminal.write([f"courseapp inspect: {error}", *filter(None, [hint])], sys.stderr)
        return UNREADABLE
    except BrokenPipeError:
        # `| head` has seen enough. Python would complain again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAULTY


def _inspect(options: argparse.Namespace) -> int:
    outcome = _outcome(options)
    if isinstance(outcome, Inspection) and (options.fix or options.to):
        return _rewrite(outcome, options)
    if options.fix or options.to:
        what = "an error message" if isinstance(outcome, Diagnosis) else "a model's reply"
        raise UnreadableInput(f"This is {what}. --fix and --to need the request that drew it.")
    if isinstance(outcome, Diagnosis) or outcome.errors or outcome.reported:
        status = FAULTY
    elif outcome.unread:
        raise UnreadableInput(f"{outcome.understood} {outcome.not_understood}")
    else:
        status = SOUND
    _print_notes(outcome)
    if options.json:
        print(pretty(json_report.of_outcome(outcome)))
    else:
        terminal.write(terminal.report(outcome), sys.stdout)
    return status


def _outcome(options: argparse.Namespace) -> Outcome:
    text = as_text(_read_source(options.file))
    return inspect(
        text, DIALECTS.get(options.dialect), SERVERS.get(options.server), options.exchange
    )


def _read_source(name: str) -> bytes:
    limit = MAX_MEGABYTES << 20
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UnreadableInput(f"Cannot read {name}: {error.strerror}.") from None
    if len(data) > limit:
        raise UnreadableInput(
            f"The input is over {MAX_MEGABYTES} MB, the most that this command reads. Cut it down "
            "to the request that failed."
        )
    return data


def _rewrite(inspection: Inspection, options: argparse.Namespace) -> int:
    """Print the repaired or converted request, with what was done to it on standard error."""
    body, left = inspection.body, inspection.findings
    result = inspection.as_given(body)
    report = json_report.of_outcome(inspection) if options.json else {}
    lines = [] if options.fix else terminal.report(inspection)
    if options.fix:
        repair = inspection.repair(spend_request=True)
        diff = unified_diff(result, inspection.as_given(repair.body)) if repair.changes else []
        body, left, result = repair.body, repair.left, inspection.as_given(repair.body)
        update_state = update_state_call(inspection, repair)
        if options.json:
            report["repair"] = json_report.of_repair(repair, result, diff, update_state)
        else:
            lines = terminal.repair(inspection, repair, diff, update_state)
    if target := DIALECTS.get(options.to):
        conversion = inspection.convert(body, target)
        result, losses = conversion.body, [str(loss) for loss in conversion.losses]
        lines += terminal.losses(losses, target)
        report["conversion"] = {"dialect": target.id, "request": result, "losses": losses}
    _print_notes(inspection)
    if options.json:
        print(pretty(report))
    else:
        terminal.write(lines, sys.stderr)
        print(pretty(result))
    return FAULTY if inspection.reported or any(f.severity == "error" for f in left) else SOUND


def _print_notes(outcome: Outcome) -> None:
    terminal.write((f"note: {note}" for note in outcome.notes), sys.stderr)
