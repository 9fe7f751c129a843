"""The little English that the mock knows: stems, and words by the part that they play."""

import re
from collections.abc import Iterable
from functools import lru_cache

_WORD = re.compile(r"[A-Z]{2,30}(?![a-z])|[A-Z]?[^\W\d_A-Z]{1,30}|[A-Z]")
_ENDING = re.compile(r"(?<=...)(?:ments?|ations?|ings?|ed|(?<![su])s)$")


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = vocabulary("a an another any each every many much my our some the their your")
PREPOSITIONS = vocabulary("about around at by for from in into near of on to under until with")
QUESTION_WORDS = vocabulary("how what when where which who whom whose why")
AUXILIARIES = vocabulary("am are did do does had has have is shall should was were will")
MODALS = vocabulary("can could may will would")
DESIRES = vocabulary("like looking need needs prefer require wanna want wanted wants wish")
# Words that may open a clause without changing what it is.
OPENERS = vocabulary("""
    actually ah alright also and anyway btw but cheers cool fine good great hello hey hi hm hmm just
    kindly lovely nice now oh ok okay oops perfect please pls plz right so sorry sure thank thanks
    then ugh um well yeah yep yes yo
""")
# Verbs that only fetch, and so say nothing about which tool is meant.
FETCHING = vocabulary("""
    check display fetch find get list load look lookup pull read retrieve returns show view
""")
FUNCTION_WORDS = vocabulary("""
    above after again all anything as back be because been before being below between both current
    currently doing done down e eg either else etc even ever everything few g give given go going
    gone gonna got he her here him his i if including instead it its know last left let me might
    mine more most must next no not off once one ones only or other out over own per quite really s
    same say see she something soon specific specified still such tell than that them there these
    they things think this those through today too try up us use using versus very via vs we whether
    while within without yet you
""").union(DETERMINERS, PREPOSITIONS, QUESTION_WORDS, AUXILIARIES, MODALS, DESIRES, OPENERS)
EMPTY = FUNCTION_WORDS | FETCHING
# Everyday words that are neither a name nor the subject of a request, unless a tool says so.
COMMON = vocabulary("""
    able afternoon ago ahead already altogether always anymore apologies asap ask away awesome bad
    best better bit bother brilliant bring bye call came case chance change come coming completely
    correct curious dear definitely detail details different double earlier early entire entirely
    evening exact exactly expect far fast feel final first forget forgot former fourth full fully
    further guess guys hand handy happen happened happening help hope hoping idea immediately info
    information inside interested keep kind late lately later latest latter likely live local long
    lot lots make man mate matter maybe mean meant mind moment morning near nearby never new night
    nope nothing number outside overall perhaps possible possibly present pretty previous probably
    process put question quick quickly rather ready real recent remaining rest roughly run second
    seem seems several sir sort sounds stuff suppose take thing third thought time together tool
    tools total type typical understand update urgent urgently usual wait way week weekend whole
    wonder wondering work worry wrong
""")
# Nouns that end a name without changing what it is about: `order_id`, `city_name`.
LABELS = vocabulary("code id identifier ids key name no num number ref reference value")
# Verbs with effects. Those that take something away are only ever used when asked for by name.
DESTRUCTIVE = vocabulary("""
    approve archive ban block cancel change charge close complete delete deploy disable drop edit
    erase freeze kill lock mark merge modify move pause pay reboot refund reject remove rename
    reschedule reset restart reverse revoke stop terminate transfer undo unlock unsubscribe update
    withdraw
""")
CREATIVE = vocabulary("""
    add apply assign book buy create deposit email enable escalate invite issue log make notify open
    order place play post publish record register remind renew reserve save schedule sell send set
    share start submit subscribe turn upload write
""")
# These say nothing without their object: "make a ticket", but "make me laugh".
VAGUE_VERBS = vocabulary("""
    add apply change create done drop file issue log make mark move new open place put raise send
    set start submit tell turn update write
""")
MONEY = vocabulary("amount bill budget cost price total")
CURRENCIES = {"dollar": "USD", "buck": "USD", "euro": "EUR", "pound": "GBP", "quid": "GBP"}
CURRENCIES |= {"sterling": "GBP", "yen": "JPY", "rupee": "INR", "franc": "CHF", "yuan": "CNY"}
CURRENCIES |= {"$": "USD", "€": "EUR", "£": "GBP"}
CURRENCIES |= {code.lower(): code for code in (*CURRENCIES.values(), "AUD", "CAD", "MXN", "SEK")}


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Returns a crude stem, the same for `ship`, `shipped`, `shipping` and `shipments`."""
    if word in ("news", "opening", "times"):
        return word
    word = _ENDING.sub("", word, 1)
    word = re.sub(r"(?<=...)(?:ate|ie|[eyi])$", "", word)
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


def split(text: str) -> list[str]:
    """Returns lower-case words, from prose or from a name in any case style."""
    return [word.lower() for word in _WORD.findall(text)]


def stems(words: Iterable[str]) -> frozenset[str]:
    """Returns the stems of the words that mean something."""
    return frozenset([stem(word) for word in words if word not in EMPTY])


def currency(word: str) -> str | None:
    return CURRENCIES.get(word.removesuffix("s"))


def join(items: list[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def is_misspelling(typed: str, word: str) -> bool:
    """Whether one slip of the fingers turns `word` into `typed`."""
    if typed[0] != word[0] or abs(len(typed) - len(word)) > 1:
        return False
    pairs = enumerate(zip(typed, word, strict=False))
    at = next((n for n, (a, b) in pairs if a != b), min(len(typed), len(word)))
    if len(typed) != len(word):
        return typed[at + 1 :] == word[at:] or typed[at:] == word[at + 1 :]
    is_swap = typed[at : at + 2] == word[at : at + 2][::-1] and typed[at + 2 :] == word[at + 2 :]
    # In a short word, one other letter makes another word: "stick", "truck".
    return is_swap or (len(word) > 6 and typed[at + 1 :] == word[at + 1 :])
