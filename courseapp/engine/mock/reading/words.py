"""Stems, synonyms, and the word lists of english.toml."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

ENGLISH = tomllib.loads(Path(__file__).with_name("english.toml").read_text("utf-8"))

_WORD = re.compile(r"[A-Z]{2,30}(?![a-z])|[A-Z]?[^\W\d_A-Z]{1,30}|[A-Z]")
_ENDING = re.compile(r"(?<=...)(?:ments?|ations?|ings?|ed|(?<![su])s)$")


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


def listed(*names: str) -> frozenset[str]:
    return vocabulary(" ".join(ENGLISH["lists"][name] for name in names))


def by_word(table: str) -> dict[str, str]:
    """Return the key under which a table of english.toml has each word."""
    return {word: key for key, text in ENGLISH[table].items() for word in text.split()}


DETERMINERS, PREPOSITIONS = listed("determiners"), listed("prepositions")
QUESTION_WORDS, AUXILIARIES = listed("question_words"), listed("auxiliaries")
MODALS, DESIRES, OPENERS = listed("modals"), listed("desires"), listed("openers")
FETCHING, REPORTING, ASKING = listed("fetching"), listed("reporting"), listed("asking")
DESTRUCTIVE, CREATIVE = listed("destructive"), listed("creative")
VAGUE_VERBS, OVERWRITING = listed("vague_verbs"), listed("overwriting")
COMMON, FILLER, CORRECTING = listed("common"), listed("filler"), listed("correcting")
LABELS, MONEY, PARTLY = listed("labels"), listed("money"), listed("partly")
GRIEVANCES, CIRCUMSTANCES = listed("grievances"), listed("circumstances")
AGREEING, WITH_AGREEING = listed("agreeing"), listed("with_agreeing")
DECLINING, RETRYING = listed("declining"), listed("retrying")
ADDING, AMENDING, CHOOSING = listed("adding"), listed("amending"), listed("choosing")
SINGULAR, PLURAL, PERSONAL = listed("singular"), listed("plural"), listed("personal")
SCHEDULING, TITLING, INTRODUCING = listed("scheduling"), listed("titling"), listed("introducing")
PARTICLES, NUMBERED, BUSINESSES = listed("particles"), listed("numbered"), listed("businesses")
ROOMS = listed("rooms")
SIZES, NEUTRAL, LEAD_INS = listed("sizes"), listed("neutral"), OPENERS | CORRECTING | {"i"}
IN_TITLE, IN_MARKED_TITLE = listed("in_title"), listed("in_title", "in_marked_title")
IN_SENTENCE = IN_MARKED_TITLE | listed("in_sentence")
VERBS = FETCHING | REPORTING | DESTRUCTIVE | CREATIVE
EMPTY = listed("function_words").union(
    DETERMINERS, PREPOSITIONS, QUESTION_WORDS, AUXILIARIES, MODALS, DESIRES, OPENERS, FETCHING
)
_CURRENCIES = by_word("currencies")


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Return a crude stem, the same for `ship`, `shipped`, `shipping` and `shipments`."""
    if word in ("news", "opening", "times"):
        return word
    word = _ENDING.sub("", word, 1)
    word = re.sub(r"(?<=...)(?:ate|ie|[eyi])$", "", word)
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


def split(text: str) -> list[str]:
    """Return lower-case words, from prose or from a name in any case style."""
    return [word.lower() for word in _WORD.findall(text)]


def stems(words: Iterable[str]) -> frozenset[str]:
    """Return the stems of the words that mean something."""
    return frozenset([stem(word) for word in words if word not in EMPTY])


def currency(word: str) -> str | None:
    return _CURRENCIES.get(word.removesuffix("s"))


def join(items: list[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def is_misspelling(typed: str, word: str) -> bool:
    """Tell whether one slip of the fingers turns `word` into `typed`."""
    if typed[0] != word[0] or abs(len(typed) - len(word)) > 1:
        return False
    pairs = enumerate(zip(typed, word, strict=False))
    at = next((n for n, (a, b) in pairs if a != b), min(len(typed), len(word)))
    if len(typed) != len(word):
        return typed[at + 1 :] == word[at:] or typed[at:] == word[at + 1 :]
    is_swap = typed[at : at + 2] == word[at : at + 2][::-1] and typed[at + 2 :] == word[at + 2 :]
    # In a short word, one other letter makes another word: "stick", "truck".
    return is_swap or (len(word) > 6 and typed[at + 1 :] == word[at + 1 :])


def _read_thesaurus() -> dict[str, set[str]]:
    synonyms: dict[str, set[str]] = defaultdict(set)
    for line in ENGLISH["thesaurus"].splitlines():
        heads, hints = (side.split() for side in line.split(":"))
        for head in heads:
            synonyms[stem(head)] |= {word if "_" in word else stem(word) for word in heads + hints}
    return synonyms


_SYNONYMS = _read_thesaurus()
MORNING, EVENING, MATHS = (stems(listed(name)) for name in ("morning", "evening", "maths"))
RELATIVE, STATES = stems(listed("relative")), stems(listed("states"))
ADDRESSES, CONTAINERS = stems(listed("addresses")), stems(listed("containers")) | {"list"}
THESAURUS_STEMS = frozenset().union(*_SYNONYMS.values())


def synonyms(of: Iterable[str]) -> frozenset[str]:
    """Return the stems and phrases that a user might say for any of these stems."""
    return frozenset().union(*[_SYNONYMS.get(word, ()) for word in of])
