"""A message as clauses, each with its mood: a request, a question, a statement or a refusal."""

import re
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import dropwhile, pairwise
from typing import Literal

from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.lexing import EDGE, Token, tokenize

MAX_CLAUSES = 40
MAX_PHRASE_GAP = 4

# A `command` is an imperative or has no verb at all, as in "and the teapot".
Mood = Literal["request", "command", "question", "statement", "refusal", "reason", "condition"]

_JOINERS = words.vocabulary("also and because but except if or otherwise saying so then unless")
_MOODS: dict[str, Mood] = {"except": "refusal", "because": "reason"}
_MOODS |= {"if": "condition", "unless": "condition"}
_PRONOUNS = words.vocabulary("he i it she they we you")
_SUBJECTS = _PRONOUNS | words.vocabulary("my our that the there these this your")
_STATING = words.AUXILIARIES | words.vocabulary("broke came cost ends got says seems took went")
_VERBS = words.VERBS - {"order"} | {"let"}
_OPENING = words.OPENERS | _JOINERS | {"no"}
_REFUSAL = re.compile(
    r"(?:(?:i|we|you) )?(?:(?:really|just|do|would|am|are|will|rather|prefer) )*"
    r"(?:not|never|no (?:need|longer)|keep|nevermind|stop \w+ing) "
    r"(?!you|know|sure|remember|see|get|got|receiv|happy)"
)


@dataclass(eq=False)
class Clause:
    tokens: list[Token]
    # The marks and joining words that it opens with: {",", "and", "then"}.
    joints: frozenset[str]
    mood: Mood = "command"

    @cached_property
    def body(self) -> list[Token]:
        """Return its tokens from the first that is more than an "and" or a "please"."""
        return list(dropwhile(lambda token: token.word in _OPENING, self.tokens))

    @property
    def first(self) -> Token:
        return self.body[0] if self.body else EDGE

    @property
    def text(self) -> str:
        return self.tokens[0].source[(self.body or self.tokens)[0].start : self.tokens[-1].end]

    @property
    def opens_sentence(self) -> bool:
        return not self.joints.isdisjoint(".?!\n")

    @property
    def excludes(self) -> bool:
        """Tell whether it rules out a thing. "Instead of cancelling 1044" rules out a deed."""
        return "except" in self.joints and not self.first.word.endswith("ing")

    @property
    def asks(self) -> bool:
        return self.mood in ("request", "command", "question") and bool(self.body)

    @property
    def is_verbless(self) -> bool:
        """Tell whether it only names things, as "and order 1043" and "what about B2" do."""
        if self.first.word in ("what", "how") and self.first.after.word == "about":
            return True
        is_verb = self.first.word in _VERBS or self.has(words.FETCHING | words.REPORTING)
        return self.mood in ("command", "statement") and not is_verb

    @cached_property
    def senses(self) -> dict[str, list[Token]]:
        """Return what it says, as stems and as the thesaurus's phrases, with their tokens."""
        senses: dict[str, list[Token]] = {}
        for index, token in enumerate(self.tokens):
            is_idle = token.word == "time" and token.before.word in ("on", "in", "your")
            if (token.stem and not is_idle) or token.word in ("lookup", "tell", "where", "who"):
                senses.setdefault(words.stem(token.word), [token])
            ahead = self.tokens[index + 1 : index + 2 + MAX_PHRASE_GAP]
            for gap, later in enumerate(ahead):
                phrase = f"{token.word}_{later.word}"
                if phrase in words.THESAURUS_STEMS and (
                    later.word != "back" or _is_sum(ahead[:gap])
                ):
                    senses[phrase] = [token, later]
        return senses

    def has(self, some: frozenset[str] | set[str]) -> bool:
        return any(token.word in some for token in self.tokens)


def read_clauses(text: str, spellings: frozenset[str], today: date) -> list[Clause]:
    """Split a message. A word that is one slip away from one of `spellings` is read as that."""
    runs: list[tuple[set[str], list[Token]]] = [({"."}, [])]
    for token, following in pairwise([*_without_false_joints(tokenize(text, today)), EDGE]):
        joints, run = runs[-1]
        is_joint = token.kind == "mark" or _joins(token, following, run)
        has_body = any(other.word not in _JOINERS for other in run)
        if has_body and (is_joint or _starts_afresh(token, following, run)):
            runs.append((joints := set(), run := []))
        if is_joint:
            joints.add(token.word[0] if token.kind == "mark" else token.word)
        elif not run and _excludes(token, following):
            joints.add("except")
        if token.kind != "mark":
            run.append(_respelt(token, spellings))
    # A hedge in what is not read must not be lost, so the last clause takes all the rest.
    for _, rest in runs[MAX_CLAUSES:]:
        runs[MAX_CLAUSES - 1][1].extend(rest)
    clauses = [_clause(run, joints) for joints, run in runs[:MAX_CLAUSES] if run]
    for before, clause in pairwise(clauses):
        clause.mood = _mood_after(before, clause)
    return clauses


def _without_false_joints(tokens: list[Token]) -> list[Token]:
    """Keep "between 2 and 4pm" and "subject: Lunch" each in one clause."""
    for first, third in zip(tokens, tokens[2:], strict=False):
        third.word = "until" if (first.word, third.word) == ("between", "and") else third.word
    pairs = pairwise([EDGE, *tokens])
    return [token for last, token in pairs if token.word != ":" or last.word not in words.TITLING]


def _joins(token: Token, following: Token, run: list[Token]) -> bool:
    """Tell whether it joins two clauses, unlike in "check if it came" or "Bar & Grill"."""
    if token.word == "if":
        return not any(other.word in words.FETCHING | words.REPORTING for other in run)
    if token.word == "also" or (token.word == "so" and run and run[-1].word != "and"):
        return not run or (token.word == "so" and run[-1].word not in words.AUXILIARIES | {"if"})
    is_titled = any(other.text == "The" for other in run[-3:] if other is not run[0])
    if token.word == "and" and following.text.istitle() and (token.text == "&" or is_titled):
        return False
    return token.kind == "word" and token.word in _JOINERS


def _starts_afresh(token: Token, following: Token, run: list[Token]) -> bool:
    """Tell whether a clause starts with no mark, as in "it came broken can you refund it"."""
    said = {other.word for other in run}
    if token.word in words.MODALS and following.word in ("i", "you"):
        return said.isdisjoint(words.QUESTION_WORDS)
    if _excludes(token, following):
        return run[-1].is_content
    if token.word in words.DESTRUCTIVE:
        return "if" in said and run[-1].is_content
    is_wish = token.word == "i" and following.word in ("want", "meant", "like")
    is_next_code = token.kind == run[-1].kind == "code" and "_" not in token.text + run[-1].text
    return is_next_code or (is_wish and not said.isdisjoint(_SUBJECTS))


def _excludes(token: Token, following: Token) -> bool:
    is_thing = following.is_value or following.text.istitle() or following.word == "the"
    return token.word == "not" and is_thing


def _is_sum(tokens: list[Token]) -> bool:
    """Tell whether "give ... back" is about money, unlike "give me a call back"."""
    said = [token for token in tokens if token.is_content]
    return bool(said) and all(t.kind != "word" or t.word in ("cash", "money") for t in said)


def _respelt(token: Token, spellings: frozenset[str]) -> Token:
    word = token.word
    is_unknown = token.stem and token.is_content and token.stem not in words.THESAURUS_STEMS
    # A capital in mid-sentence marks a name, which is spelt as its owner likes.
    may_be_typo = is_unknown and len(word) > 3 and (token.text.islower() or not token.start)
    if may_be_typo and word not in words.VERBS and spellings.isdisjoint((word, word[:-1])):
        for meant in sorted(s for s in spellings if words.is_misspelling(word, s))[:1]:
            token.word, token.stem = meant, words.stem(meant)
    return token


def _clause(tokens: list[Token], joints: set[str]) -> Clause:
    tokens[0].before = tokens[-1].after = EDGE
    for token, following in pairwise(tokens):
        token.after, following.before = following, token
    for token in tokens:
        is_counted = token.has_noun or token.before.word in ("at", "for", "to", "by")
        is_pointed_at = token.before.word in ("that", "this", "the", "first", "second", "last")
        if token.word == "one" and tokens[1:] and (is_pointed_at or not is_counted):
            token.kind = "word"
    clause = Clause(tokens, frozenset(joints))
    moods = [mood for word, mood in _MOODS.items() if word in joints]
    clause.mood = moods[0] if moods else "refusal" if _refuses(clause) else _mood(clause)
    return clause


def _refuses(clause: Clause) -> bool:
    spelt = "".join(
        f"{token.word} not " if token.is_negative and token.word[0] != "n" else f"{token.word} "
        for token in clause.body[:7]
    )
    is_denied = clause.first.before.word == "no" and clause.first.word in words.DESTRUCTIVE | {
        "need"
    }
    return is_denied or _REFUSAL.match(spelt) is not None


def _mood(clause: Clause) -> Mood:
    first, second = clause.first, clause.first.after
    if first.word in words.MODALS and second.word in ("i", "like", "someone", "to", "we", "you"):
        return "request"
    if first.word in words.QUESTION_WORDS | words.MODALS | words.AUXILIARIES:
        if first.word == "have" and second.word in ("a", "an"):
            return "statement"
        return "request" if first.word == "do" and second.word not in _PRONOUNS else "question"
    # "I like tea" is an opinion, where "I'd like tea" is a request.
    is_opinion = second.word in ("like", "love") and first.text.lower() in ("i", "we")
    is_wish = clause.has(words.DESIRES | {"wonder", "wondering"}) and not is_opinion
    if is_wish or (first.word == "you" and second.word in words.MODALS):
        return "request"
    return "statement" if _is_statement(clause) else "command"


def _is_statement(clause: Clause) -> bool:
    """Tell whether it has a subject and then a verb: "it came late", "order 1042 was a gift"."""
    first = clause.first
    if first.word in _PRONOUNS or (first.word in _SUBJECTS and first.text.lower() != first.word):
        return first.after is not EDGE and (first.after.word, first.after.after) != ("too", EDGE)
    if first.word == "for" and first.before.word == "thanks":
        return True
    has_subject = first.word in _SUBJECTS or first.is_value or first.after.is_value
    has_verb = any(
        t.word in _STATING | words.GRIEVANCES or t.word.endswith("ed") for t in clause.body[1:7]
    )
    # "Issue" is a noun in "issue 88 is fixed".
    is_noun = first.word not in _VERBS or first.after.after.word in words.AUXILIARIES
    return has_subject and has_verb and is_noun


def _mood_after(before: Clause, clause: Clause) -> Mood:
    """Return the mood of the end of "don't refund 1042 and 1043" or "are A7 and B2 left"."""
    if (
        clause.joints.isdisjoint(("and", "or"))
        or clause.opens_sentence
        or clause.joints & _MOODS.keys()
    ):
        return clause.mood
    is_item = clause.first.kind != "word" or clause.first.word in ("the", "my")
    if before.mood in ("refusal", "reason", "condition") and clause.mood != "request":
        return before.mood if is_item or "or" in clause.joints else clause.mood
    if before.mood == "question" and before.tokens[-1].word in words.DESTRUCTIVE:
        return "question"
    is_asked = before.mood == "question" or before.has(words.FETCHING | words.REPORTING)
    is_list = before.mood == "command" and len(before.tokens) < 3
    return "command" if is_item and (is_asked or is_list) else clause.mood
