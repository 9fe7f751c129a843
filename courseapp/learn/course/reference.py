"""The bodies of /reference/ and /glossary/."""

from itertools import groupby

from django.template.loader import render_to_string

from courseapp.engine.content.cache import built_once
from courseapp.engine.content.files import ContentError
from courseapp.engine.providers import DIALECTS, models
from courseapp.engine.providers.servers import SERVERS
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.learn.course.facts import load_facts
from courseapp.learn.course.field_guide import Entry
from courseapp.learn.course.glossary import Term, load_terms
from courseapp.learn.course.helpers_api import Helper, load_helpers
from courseapp.learn.course.markup import render_markdown
from courseapp.learn.course.passages import Passage, find_passage
from courseapp.learn.course.rendering import Renderer
from courseapp.learn.course.tables import render_table


@built_once
def reference_body() -> str:
    helpers = [
        (helper, render_markdown(helper.doc), _example(helper))
        for helper in load_helpers().values()
    ]
    tables = [
        (table, render_table(table.title, table.rows)) for table in load_facts().tables.values()
    ]
    entries = [Entry(rule) for rule in RULES.values()]
    context = {
        "install_commands": "pip install PATH/TO/THE/FOLDER  # or PATH/TO/courseapp-*.whl",
        "helpers": helpers,
        "tables": tables,
        "entries": entries,
        "servers": SERVERS.values(),
        "model_lists": models.MODEL_LISTS,
        "checked_on": models.CHECKED_ON,
    }
    return render_to_string("course/reference_body.html", context)


@built_once
def glossary_body() -> str:
    terms = sorted(load_terms(), key=lambda term: term.term.casefold())
    letters = [
        (letter, [(term, taught_in(term)) for term in group])
        for letter, group in groupby(terms, key=lambda term: term.term[0].upper())
    ]
    return render_to_string("course/glossary_body.html", {"letters": letters})


def taught_in(term: Term) -> Passage | None:
    """Return the passage that the term names, if there is one."""
    return find_passage(term.see or "")


def _example(helper: Helper) -> str:
    renderer = Renderer(helper.example_file, next(iter(DIALECTS.values())), directives={})
    html = renderer.render(helper.example())
    if renderer.problems:
        raise ContentError(*renderer.problems)
    return html
