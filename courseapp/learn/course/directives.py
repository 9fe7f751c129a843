"""What each `::: name` draws. A mistake is a `ValueError`, which the renderer gives a line."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from courseapp.engine.content.names import Value, check_options, look_up
from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime.scenarios import load_scenarios
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.learn.course import excerpts
from courseapp.learn.course.blocks import Code, Directive, Heading, Prose, is_directive, walk
from courseapp.learn.course.facts import load_facts
from courseapp.learn.course.field_guide import Entry, render_field_guide
from courseapp.learn.course.helpers_api import load_helpers
from courseapp.learn.course.rendering import Draw, Renderer, Slot
from courseapp.learn.course.tables import render_table
from courseapp.web.figures import FIGURES, FigureSpec
from courseapp.web.ui.code import render_code

_STEP = re.compile(r"^\d+\.\s+", re.MULTILINE)


def payload(page: Renderer, directive: Directive) -> str:
    options = {key: value for key, value in directive.options.items() if key != "id"}
    excerpt = excerpts.pick(options, page.dialect, page.file.parent)
    return _captioned(
        page,
        directive,
        id=page.claim(directive.options.get("id", f"payload-{directive.line}")),
        content=excerpt.render(),
        caption=page.markdown(_caption(directive)),
        rules=[RULES[id] for id in dict.fromkeys(finding.rule for finding in excerpt.findings)],
    )


def figure(page: Renderer, directive: Directive) -> str:
    own = ["tool"] if directive.name == "morph" else []
    options = _options(directive, "scenario", "id", "dialect", *own)
    page.figures_drawn += 1
    id = page.claim(options.get("id", f"figure-{page.figures_drawn}"))
    if "scenario" not in options:
        raise ValueError("a figure needs a scenario")
    look_up(options["scenario"], load_scenarios(), "scenario")
    dialect = look_up(options.get("dialect", page.dialect.id), DIALECTS, "dialect")
    caption, *steps = _split_steps(directive)
    captions = [_unwrapped(page.markdown(step)) for step in steps]
    spec = FigureSpec(id, options["scenario"], options.get("tool"), captions)
    return _captioned(
        page,
        directive,
        id=id,
        number=f"{page.chapter}.{page.figures_drawn}" if page.chapter else page.figures_drawn,
        content=FIGURES[directive.name](spec, dialect),
        caption=page.markdown(caption),
    )


def tabs(page: Renderer, directive: Directive) -> str:
    legend = _options(directive, "title").get("title")
    payloads = [
        block
        for block in directive.body
        if isinstance(block, Directive) and block.name == "payload" and "title" in block.options
    ]
    if not (legend and 2 <= len(payloads) == len(directive.body) <= 6):
        raise ValueError("tabs need a title, and hold two to six payloads, each with a title")
    panels = [
        {
            "label": block.options["title"],
            "open": block is payloads[0],
            "html": page.render([block]),
        }
        for block in payloads
    ]
    context = {"id": f"tabs-{directive.line}", "legend": legend, "tabs": panels}
    return render_to_string("figures/tabs.html", context)


def note(page: Renderer, directive: Directive) -> str:
    options = _options(directive, "title", "kind", "vendor", "as-of")
    kind = options.get("kind", "aside")
    label = look_up(kind, {"aside": "Note", "warning": "Watch out"}, "kind of note")
    context = {
        "kind": kind,
        "title": _unwrapped(page.markdown(Prose(directive.line, options.get("title", "")))),
        "label": label,
        "vendor": options.get("vendor"),
        "as_of": _month(options["as-of"]) if "as-of" in options else None,
        "body": _nested(page, directive),
    }
    return render_to_string("course/note.html", context)


def predict(page: Renderer, directive: Directive) -> str:
    """Hide the body until the reader has predicted it. An output is that of the snippet above."""
    first = next(iter(directive.body), None)
    is_output = isinstance(first, Code) and first.language == "output"
    return _reserve_slot(page, directive, page.last_snippet if is_output else None)


def experiment(page: Renderer, directive: Directive) -> str:
    if not (directive.body and page.last_snippet):
        raise ValueError("an experiment says what to change in a Python snippet above it")
    return _reserve_slot(page, directive, page.last_snippet)


def only(page: Renderer, directive: Directive) -> str:
    options = _options(directive, "dialects", "except")
    if len(options) != 1:
        raise ValueError("give either dialects or except")
    [(key, ids)] = options.items()
    is_named = page.dialect in _look_up_all(ids, DIALECTS, "dialect")
    return _nested(page, directive) if is_named == (key == "dialects") else ""


def dialects(page: Renderer, directive: Directive) -> str:
    options, facts = _options(directive, "table", "rows", "title"), load_facts()
    if ("table" in options) == ("rows" in options):
        raise ValueError("give either table or rows")
    if "table" in options:
        table = look_up(options["table"], facts.tables, "table")
        html = render_table(table.title, table.rows, page.dialect)
    else:
        rows = _look_up_all(options["rows"], facts.by_id, "dialect fact")
        html = render_table(options.get("title", "The fields"), rows, page.dialect)
    caption = page.markdown(_caption(directive))
    return html + (SafeString(f'<div class="caption">{caption}</div>') if caption else "")


def field_guide(page: Renderer, directive: Directive) -> str:
    ids = _options(directive, "rules", body=False).get("rules")
    quotable = [rule for rule in RULES.values() if Entry(rule).verbatim]
    rules = _look_up_all(ids, RULES, "rule") if ids else quotable
    if silent := [rule.id for rule in rules if rule not in quotable]:
        raise ValueError(f"no provider's own message is known for '{silent[0]}'")
    return render_field_guide(rules, page.dialect)


def signature(page: Renderer, directive: Directive) -> str:
    name = _options(directive, "name", body=False).get("name", "")
    helper = look_up(name, load_helpers(), "helper")
    return render_code(helper.signature, "python", title="Signature")


def checkpoint(page: Renderer, directive: Directive) -> str:
    """Check the directive and draw nothing: each request draws the learner's own questions."""
    if "id" not in _options(directive, "id", body=False):
        raise ValueError("a checkpoint needs an id")
    page.claim(f"checkpoint-{directive.options['id']}")
    return ""


DIRECTIVES: dict[str, Draw] = dict.fromkeys(FIGURES, figure) | {
    draw.__name__: draw
    for draw in (payload, tabs, note, predict, experiment, only, dialects, signature, checkpoint)
}
DIRECTIVES["field-guide"] = field_guide


def _reserve_slot(page: Renderer, directive: Directive, snippet: Code | None) -> str:
    if not (id := _options(directive, "id").get("id")) or not directive.body:
        raise ValueError(f"{directive.name} needs an id and a body")
    page.slots[page.claim(id)] = Slot(id, directive.line, _nested(page, directive), snippet)
    return ""


def _captioned(page: Renderer, directive: Directive, **context: Any) -> str:
    fixed = directive.options.get("dialect")
    context |= {
        "scenario": directive.options.get("scenario"),
        "dialect": fixed or page.dialect.id,
        "others": [] if fixed else [other for other in DIALECTS.values() if other != page.dialect],
    }
    return render_to_string("course/figure.html", context)


def _options(directive: Directive, *allowed: str, body: bool = True) -> dict[str, str]:
    check_options(directive.options, allowed)
    if directive.body and not body:
        raise ValueError(f"{directive.name} takes no body; close it with ::: on the next line")
    return directive.options


def _look_up_all(names: str, known: Mapping[str, Value], kind: str) -> Sequence[Value]:
    return [look_up(name.strip(), known, kind) for name in names.split(",")]


def _nested(page: Renderer, directive: Directive) -> SafeString:
    for block in walk(directive.body):
        if isinstance(block, Heading) or is_directive(block, "checkpoint", "predict", "experiment"):
            what = block.name if isinstance(block, Directive) else "heading"
            raise ValueError(f"{directive.name} cannot hold the {what} on line {block.line}")
    return page.render(directive.body)


def _caption(directive: Directive) -> Prose:
    match directive.body:
        case []:
            return Prose(directive.line, "")
        case [Prose() as prose]:
            return prose
    raise ValueError("a caption is text alone; is the closing ::: missing?")


def _split_steps(directive: Directive) -> list[Prose]:
    """Split the body into the caption and the items of a sequence's numbered list."""
    caption = _caption(directive)
    pieces = _STEP.split(caption.text) if directive.name == "sequence" else [caption.text]
    line, split = caption.line, []
    for piece in pieces:
        split.append(Prose(line, re.sub(r"\n +", "\n", piece)))
        line += piece.count("\n")
    return split


def _unwrapped(html: str) -> SafeString:
    return SafeString(html.replace("<p>", "").replace("</p>", ""))


def _month(text: str) -> date:
    try:
        return date.fromisoformat(f"{text}-01")
    except ValueError:
        raise ValueError(
            f"write as-of as a year and month, such as 2026-12, not '{text}'"
        ) from None
