"""A message as clauses, each with its mood: a request, a question, a statement or a refusal."""

import re
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise
from typing import Literal

from courseapp.engine.mock.reading import thesaurus, words
from courseapp.engine.mock.reading.lexing import Token, tokenize

MAX_CLAUSES = 40

# A `command` is an imperative or has no verb at all, as in "and the teapot".
Mood = Literal["request", "command", "question", "statement", "refusal", "reason", "condition"]

_JOINERS = words.vocabulary("""
    also and because but cos except if otherwise saying since so then unless
""")
_SUBJECTS = words.vocabulary("he i it my our she that the there these they this we you your")
_STATING = words.AUXILIARIES | words.vocabulary("""
    bought broke came can cost could got hate love might paid says seems sent think took went would
""")
_WANTING = words.DESIRES | words.vocabulary("curious please pls plz wonder wondering")
_REFUSAL = re.compile(
    r"(?:(?:i|we|you) )?(?:really |definitely |actually |just )?"
    r"(?:(?:do|would|am|are|will|did) )?(?:rather |prefer |decided )?(?:not|never) "
    r"(?!(?:you|forget|know|sure|remember|see|get|understand|receive\w*|happy|suppose)\b)"
    r"|(?:there (?:is )?)?no (?:need|longer)|(?:i|we) no longer (?:want|need)"
    r"|(?:i (?:want to |will |like to )?)?keep (?:it|them|that|(?:[a-z]+ )?\w*\d\S*) "
    r"|(?:instead of|rather than|forget|ignore|skip|nevermind|nvm|leave it|scratch that|hold off"
    r"|stop \w+ing) "
)
# Set phrases, in which the noun is not the topic.
_IDLE = re.compile(r"in order to|(?:on|in|next|last|this|your|long) time")
_EXCLUDING = {("instead", "of"), ("rather", "than"), ("other", "than"), ("apart", "from")}
# The words at which a clause may end with no mark or joining word.
_TURNING = words.MODALS | {"i", "just", "not"} | {first for first, _ in _EXCLUDING}
_OPERATOR = re.compile(r"\d(?:(?P<add> ?\+)|(?P<minus> - )|(?P<times> ?[*×])|(?P<divide> ?÷| / ))")


@dataclass(slots=True, eq=False)
class Clause:
    # The whole message, which the tokens' positions refer to.
    source: str
    tokens: list[Token]
    # The marks and joining words before it: {",", "and", "then"}.
    joints: frozenset[str] = frozenset()
    mood: Mood = "command"
    # Its words, from the first that is more than a "well" or a "please".
    opening: list[str] = field(default_factory=list)
    # What it says, as stems and as the thesaurus's phrases, with the tokens that say it.
    senses: dict[str, list[Token]] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return self.source[self.tokens[0].start : self.tokens[-1].end]

    @property
    def opens_sentence(self) -> bool:
        return not self.joints.isdisjoint(".?!\n")

    def has(self, some: frozenset[str]) -> bool:
        return any(token.word in some for token in self.tokens)


def read_clauses(text: str, spellings: frozenset[str], today: date) -> list[Clause]:
    """Splits a message. A word that is one slip away from one of `spellings` is read as that."""
    clauses: list[Clause] = []
    joints, run = {"."}, list[Token]()
    tokens = tokenize(text, today)
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        is_joint = token.kind == "mark" or (
            token.word in _JOINERS and not _is_embedded(token, run, text)
        )
        may_turn = following is not None and token.word in _TURNING
        excludes = following and may_turn and _excludes(token, following, run)
        if token.word == "but" and run and run[-1].word in ("all", "everything"):
            token.word = "except"
        turns = run and may_turn and _starts_afresh(token, following, run)
        if run and (is_joint or excludes or turns or ("if" in joints and _concludes(token, run))):
            clauses.append(_clause(text, run, joints))
            joints, run = set(), []
        # "Instead of cancelling it" rules out the deed, and not the thing.
        if excludes and not re.match(r"\w+ \w+ \w+ing\b", text[token.start : token.start + 40]):
            joints.add("except")
        if is_joint:
            joints.add(token.word[0] if token.kind == "mark" else token.word)
        else:
            _respell(token, spellings)
            run.append(token)
    if run:
        clauses.append(_clause(text, run, joints))
    for before, clause in pairwise(clauses):
        if clause.mood == "command" and _shares_mood(before, clause):
            clause.mood = before.mood
        # In "how many A7 and B2 are left", what follows "and" only looks like a statement.
        is_asked = before.mood == "question" or before.has(words.FETCHING | _ASKING)
        is_item = clause.tokens[0].kind != "word" or clause.tokens[0].word == "the"
        is_list = before.mood == "command" and len(before.tokens) < 3
        if (
            clause.mood == "statement"
            and "and" in clause.joints
            and is_item
            and (is_asked or is_list)
        ):
            clause.mood = "command"
    return clauses[:MAX_CLAUSES]


def _shares_mood(before: Clause, clause: Clause) -> bool:
    """Whether it is the rest of "don't refund 1042 and 1043" or "why did you cancel and refund"."""
    is_change = not words.DESTRUCTIVE.isdisjoint(clause.opening[:1])
    if before.mood == "question":
        return (
            is_change and clause.joints == {"and"} and before.tokens[-1].word in words.DESTRUCTIVE
        )
    is_item = clause.tokens[0].kind != "word" or clause.tokens[0].word in ("the", "my")
    return before.mood in ("refusal", "reason") and clause.joints == {"and"} and is_item


def _is_embedded(token: Token, run: list[Token], source: str) -> bool:
    """Whether the word joins nothing, as in "check if it has shipped" or "can you also"."""
    if token.word == "so" and source[: token.start].lower().endswith("if "):
        return True
    if token.word == "if":
        return any(each.word in words.FETCHING or each.word in _ASKING for each in run)
    return bool(run) and token.word == "also"


_ASKING = words.vocabulary("ask confirm know see tell what wonder wondering")


def _excludes(token: Token, following: Token, run: list[Token]) -> bool:
    """Whether what follows is ruled out, as in "1043 not 1042" or "instead of Paris"."""
    if token.word == "not" and run:
        is_value = following.kind != "word" or following.text[0].isupper()
        return (is_value or following.word == "the") and run[-1].word not in _STATING
    return (token.word, following.word) in _EXCLUDING


def _starts_afresh(token: Token, following: Token | None, run: list[Token]) -> bool:
    """Whether a new clause starts with no mark, as in "it came broken can you refund it"."""
    if token.word in words.MODALS and following and following.word in ("i", "you"):
        return not any(each.word in words.QUESTION_WORDS for each in run)
    if token.word == "just":
        return any(each.is_negative for each in run)
    is_wish = token.word == "i" and following is not None and following.word in ("want", "meant")
    return is_wish and run[0].word in _SUBJECTS


def _concludes(token: Token, run: list[Token]) -> bool:
    """Whether a request follows its "if" with no comma: "if it hasn't shipped cancel it"."""
    return token.word in words.DESTRUCTIVE and run[-1].word not in words.FUNCTION_WORDS


def _respell(token: Token, spellings: frozenset[str]) -> None:
    word = token.word
    if token.text in spellings and not (token.text.isalpha() and token.text.islower()):
        # It is a tool's or a parameter's name, as declared: `get_stock`.
        token.kind, token.stem = "identifier", token.text
        return
    is_unknown = token.stem and token.stem not in thesaurus.STEMS and word not in words.COMMON
    # A capital in mid-sentence marks a name, which is spelt as its owner likes.
    may_be_typo = is_unknown and len(word) > 3 and (token.text.islower() or not token.start)
    if may_be_typo and word not in spellings and word[:-1] not in spellings:
        for meant in sorted(each for each in spellings if words.is_misspelling(word, each))[:1]:
            token.word, token.stem = meant, words.stem(meant)


def _clause(source: str, tokens: list[Token], joints: set[str]) -> Clause:
    said = [token.word for token in tokens]
    first = 0
    while first < len(said) and (said[first] in words.OPENERS or said[first] == "no"):
        first += 1
    if said[first - 1 : first + 1] == ["thank", "you"]:
        first += 1 + 2 * (said[first + 2 : first + 3] == ["much"])
    # "No refund" refuses, where "no I meant 1043" and "no 1043" correct.
    is_denial = 0 < first < len(said) and said[first - 1] == "no" and _is_denied(tokens[first])
    clause = Clause(source, tokens, frozenset(joints), opening=said[first:], senses=_senses(tokens))
    clause.mood = "refusal" if is_denial else _mood(clause, tokens[first:])
    for match in _OPERATOR.finditer(source, tokens[0].start, tokens[-1].end):
        sign = Token("mark", match[0][1:], match.start() + 1, match.end())
        clause.senses[words.stem(match.lastgroup or "")] = [sign]
    return clause


def _is_denied(token: Token) -> bool:
    return token.word == "need" or (token.word in words.DESTRUCTIVE and token.word != "change")


def _senses(tokens: list[Token]) -> dict[str, list[Token]]:
    senses: dict[str, list[Token]] = {}
    for index, token in enumerate(tokens):
        is_idle = token.word in ("order", "time") and _IDLE.search(
            " ".join(each.word for each in tokens[max(index - 1, 0) : index + 2])
        )
        if (token.stem and not is_idle) or token.word in ("where", "who"):
            senses.setdefault(token.stem or words.stem(token.word), [token])
        if endings := thesaurus.PHRASES.get(token.word):
            for later in tokens[index + 1 : index + 2 + thesaurus.MAX_GAP]:
                if later.word in endings:
                    senses[endings[later.word]] = [token, later]
    return senses


def _mood(clause: Clause, tokens: list[Token]) -> Mood:
    opening = clause.opening
    if "except" in clause.joints:
        return "refusal"
    if not clause.joints.isdisjoint(("because", "cos", "since")):
        return "reason"
    if not clause.joints.isdisjoint(("if", "unless")):
        return "request" if opening[:2] in (["you", "could"], ["you", "can"]) else "condition"
    if not opening:
        return "command"
    if opening[0] not in words.QUESTION_WORDS:
        spelt = " ".join(t.word + " not" * (t.is_negative and t.word[0] != "n") for t in tokens[:7])
        if _REFUSAL.match(f"{spelt} "):
            return "refusal"
    return _mood_by_opening(clause, tokens)


def _mood_by_opening(clause: Clause, tokens: list[Token]) -> Mood:
    opening = clause.opening
    first, second = opening[0], opening[1] if opening[1:] else ""
    if first == "have" and second in ("a", "an", "fun"):
        return "statement"
    if first in words.MODALS and "possible" in opening[:4]:
        return "request"
    is_addressed = first in words.MODALS and second in ("i", "like", "someone", "we", "you")
    if is_addressed or (first == "you" and second in ("can", "may", "must", "should")):
        return "request"
    if first in words.QUESTION_WORDS or first in words.MODALS or first in words.AUXILIARIES:
        is_imperative = first == "do" and second not in ("i", "they", "we", "you")
        is_polite = first in words.MODALS and clause.has(frozenset({"please"}))
        return "request" if is_imperative or is_polite else "question"
        # "I like tea" is an opinion, where "I'd like tea" is a request.
    is_opinion = second == "like" and tokens[0].text.lower() in ("i", "we")
    if clause.has(_WANTING) and not is_opinion:
        return "request"
    return "statement" if _states(clause, tokens) else "command"


def _states(clause: Clause, tokens: list[Token]) -> bool:
    """Whether it has a subject and then a verb: "it came late", "order 1042 was a gift"."""
    first = tokens[0]
    if first.word in _SUBJECTS and first.text.lower() != first.word:
        return True
    if first.word in ("he", "i", "it", "she", "they", "we", "you") and len(tokens) > 1:
        return not clause.joints.isdisjoint(".,?!\n-") or tokens[1].word != "too"
    if first.word == "for" and clause.has(frozenset({"thank", "thanks"})):
        return True
    is_verb = first.word in words.FETCHING or first.word in words.DESTRUCTIVE
    if is_verb or first.word in words.CREATIVE - {"order"} or clause.has(_ASKING):
        return False
    has_subject = first.word in _SUBJECTS or any(t.kind != "word" for t in tokens[:2])
    return has_subject and any(
        token.word in _STATING or token.word.endswith("ed") for token in tokens[1:6]
    )
