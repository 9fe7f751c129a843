"""The terms of lessons/glossary.yaml."""

from pydantic import Field

from courseapp import paths
from courseapp.engine.content.cache import built_once
from courseapp.engine.content.files import Authored, ContentError, Document, read_yaml
from courseapp.engine.content.names import SLUG, Slug


class Term(Authored):
    id: Slug
    term: str = Field(min_length=1)
    also: tuple[str, ...] = ()
    definition: str = Field(min_length=1)
    see: str | None = Field(None, pattern=f"^{SLUG}(#{SLUG})?$")


class _Glossary(Authored):
    terms: tuple[Term, ...] = ()


@built_once
def glossary_document() -> Document:
    file = paths.LESSONS / "glossary.yaml"
    return read_yaml(file) if file.exists() else Document(file, None)


@built_once
def load_terms() -> tuple[Term, ...]:
    """Return the glossary's terms, in the file's order."""
    return glossary_document().validate(_Glossary).terms


def find_term(name: str) -> Term | None:
    """Find a term by its id or any of its names, whatever the case, singular or plural."""
    terms, key = terms_by_name(), _key(name)
    return terms.get(key) or terms.get(key.removesuffix("s"))


@built_once
def terms_by_name() -> dict[str, Term]:
    terms: dict[str, Term] = {}
    for index, term in enumerate(load_terms()):
        for name in (term.id, term.term, *term.also):
            if terms.setdefault(_key(name), term) is not term:
                message = f"'{name}' already names another term"
                raise ContentError(glossary_document().problem(("terms", index), message))
    return terms


def _key(name: str) -> str:
    return " ".join(name.casefold().replace("-", " ").split())
