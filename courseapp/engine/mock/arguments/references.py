"""What "it", "both" or "the first one" refers to, among things that came up before."""

from dataclasses import dataclass

from courseapp.engine.mock.arguments.filling import Value
from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.clauses import Clause
from courseapp.engine.mock.reading.conversation import Step
from courseapp.engine.mock.reading.fields import Field
from courseapp.engine.mock.reading.lexing import Token

_SINGULAR = words.vocabulary("it its one that this he she him her his there")
_PLURAL = words.vocabulary("all both each either their them these they those")
_ORDINALS = {"first": 0, "1st": 0, "former": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2}
_ORDINALS |= {"earlier": 0, "last": -1, "later": -1, "latter": -1}
_LEADING = words.DETERMINERS | words.vocabulary("about for in of that these this those to")
_NEW = words.vocabulary("another different else")

# Something that came up, and the call that it came up in.
Candidate = tuple[Value, Step | None]


class UnclearError(Exception):
    """The words could mean any of these values, or none that has come up."""

    def __init__(self, options: list[object]) -> None:
        self.options = options


@dataclass(frozen=True, slots=True)
class Reference:
    # The word that points back, if there is one.
    word: str
    position: int | None
    # Stems and values that say which is meant: "the delivered one", "my kettle".
    descriptions: frozenset[str]
    # The words are about something that has not come up.
    is_new: bool

    @property
    def picks_among_many(self) -> bool:
        is_set = self.word in ("all", "both", "other")
        return is_set or self.position is not None or bool(self.descriptions)

    @property
    def is_one(self) -> bool:
        return self.position is not None or self.word in ("it", "one")

    def pick(
        self, candidates: list[Candidate], latest: list[Candidate], *, is_careful: bool
    ) -> list[Value]:
        """Returns those that are meant. A careful caller takes several only for a plural."""
        everything = [value.value for value, _ in candidates]
        if self.descriptions:
            candidates = [each for each in candidates if self.descriptions & _facts(each[1])]
        values = list({value.value: value for value, _ in candidates}.values())
        if self.word == "other":
            values = [each for each in values if each.value not in [v.value for v, _ in latest]]
        if self.position is not None:
            values = values[self.position :][:1]
        is_one = self.word in _SINGULAR or (is_careful and self.word not in _PLURAL)
        if not values or (is_one and len(values) > 1):
            raise UnclearError(list(dict.fromkeys(everything)) if values else [])
        return values


def read_reference(
    clauses: list[Clause], unexplained: list[Token], fields: tuple[Field, ...]
) -> Reference:
    """`unexplained` holds the words that the tool does not account for."""
    tokens = [token for clause in clauses for token in clause.tokens]
    word, position, descriptions, is_new = "", None, set[str](), False
    for index, token in enumerate(tokens):
        before = tokens[index - 1].word if index else ""
        after = tokens[index + 1] if index + 1 < len(tokens) else None
        spelt = token.word + (
            clauses[0].source[token.end : token.end + 2] if token.kind == "number" else ""
        )
        if spelt in _ORDINALS and before in ("the", "my", "that", ""):
            position = _ORDINALS[spelt]
        elif token.word == "other":
            word, is_new = "other", before != "the"
        elif token.word in _PLURAL and word != "other":
            word = token.word if word not in ("all", "both") else word
        elif token.word in _SINGULAR and not word and not _is_dummy(token, before, after):
            word = token.word
        elif (token in unexplained and _is_a_thing(token, before, after)) or (
            before == "the" and token.stem and after and after.word == "one"
        ):
            glossed = (
                v
                for f in fields
                for said, v in f.options.items()
                if token.stem in map(words.stem, said)
            )
            descriptions |= {token.stem or token.word, *(str(each).lower() for each in glossed)}
        is_new = is_new or token.word in _NEW
    is_unrelated = bool(unexplained) and not (word or descriptions or position is not None)
    return Reference(word, position, frozenset(descriptions), is_new or is_unrelated)


def _is_dummy(token: Token, before: str, after: Token | None) -> bool:
    """Whether "there" points at nothing, as in "is there any"."""
    is_opening = before in words.AUXILIARIES or (
        after is not None and after.word in words.AUXILIARIES
    )
    return token.word == "there" and is_opening and after is not None


def _is_a_thing(token: Token, before: str, after: Token | None) -> bool:
    if token.kind != "word":
        return token.kind != "number" or len(token.text) > 2
    is_verb = before in ("to", "that", "this") and (
        before == "to" or token.word.endswith(("ed", "ing"))
    )
    is_name = token.start > 0 and token.text[0].isupper()
    return (
        is_name
        or (before in _LEADING and not is_verb)
        or (after is not None and after.word == "one")
    )


def _facts(step: Step | None) -> set[str]:
    facts = [str(fact)[:100].lower() for _, fact in step.facts] if step else []
    return {*facts, *words.stems(words.split(" ".join(facts)))}
