"""The little English that the mock knows: stems, words that say nothing, and near-synonyms."""

import re
from collections.abc import Iterable
from functools import lru_cache

_WORD = re.compile(r"[A-Z]{2,30}(?![a-z])|[A-Z]?[^\W\d_A-Z]{1,30}|[A-Z]")
_ENDING = re.compile(r"(?<=...)(?:ments?|ations?|ings?|ed|(?<![su])s)$")


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


FILLER = vocabulary("""
    a about above actually after again all also am an and another any anything are aren as at back
    be because been before being between both but by can cannot could current currently d did didn
    do does doesn doing don done e each eg either else etc even ever every everything few for from g
    give given go going gone good got great had has hasn have haven he hello her here hey hi him his
    how i if in including instead into is isn it its just kindly know last left let like ll look m
    many may me might mine more most much must my need needs next no not now of off ok okay on once
    one ones only or other our out over own per please plus quite re really right s same say see
    shall she should so some something soon specific specified still such sure t tell than thank
    thanks that the their them then there these they things think this those through to today too
    try under until up us use using ve versus very via vs want wanted was wasn we well were what
    whats when where whether which while who whom whose why will with within without won would yes
    yet you your
""")
# Verbs that only fetch, and so say nothing about which tool is meant.
FETCHING = vocabulary("check fetch find get list load look lookup read retrieve returns show view")
_EMPTY = FILLER | FETCHING
# Nouns that end a name without changing what it is about: `order_id`, `city_name`.
LABELS = vocabulary("code id identifier ids key name no num number ref reference value")
# Verbs with effects. Those that take something away are only ever used when asked for by name.
DESTRUCTIVE = vocabulary("""
    approve archive ban block cancel change charge close delete deploy disable drop edit kill merge
    modify move pay refund reject remove rename reset restart revoke stop transfer unsubscribe
    update
""")
CREATIVE = vocabulary("""
    add apply assign book buy create email escalate invite issue log make notify open order place
    play post publish record register remind reserve save schedule send set start submit subscribe
    turn upload write
""")

_GROUPS = """
    weather forecast temperature rain snow sunny hot hotter cold colder warm warmer windy umbrella
    weather coat freezing raining humid storm
    weather temperature degrees
    stock inventory available availability units sold left carry buy sell
    track where shipment shipping delivery deliver parcel package arrive courier carrier
    order purchase bought
    refund reimburse repay
    price cost costs amount total worth quote trading fare paid
    calculate calculator compute evaluate math maths arithmetic
    add plus sum
    subtract minus difference
    multiply times
    divide divided quotient
    convert exchange conversion
    translate translation say
    search google browse
    book reserve reservation
    flight fly plane airfare
    hotel room stay accommodation
    restaurant table dinner lunch
    send email mail message text notify forward
    create make new open file raise schedule place add log buy
    update change edit modify rename set move
    delete remove erase drop
    turn switch set dim
    event meeting appointment calendar agenda
    remind reminder
    task todo
    ticket issue bug
    customer user account profile client
    product item catalogue catalog sell
    time clock timezone
    hours opening
    define definition meaning mean dictionary
    directions route navigate distance far
    coordinates latitude longitude lat lon lng geocode
    policy faq help article rules
    news headlines
    play song music
    transfer pay wire
    balance funds
    quantity qty count
    guests people party persons adults passengers seats
    city location place town
    population inhabitants populous residents
    age born birthday
    height elevation altitude tall
    author wrote written writer
    movie film directed director starring
    recipe cook bake ingredients
    joke laugh funny
"""


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Crude, but the same for `ship`, `shipped`, `shipping` and `shipments`."""
    if word in ("news", "opening", "times"):
        return word
    word = _ENDING.sub("", word, 1)
    word = re.sub(r"(?<=...)(?:ate|ie|[eyi])$", "", word)
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


def split(text: str) -> list[str]:
    """Lower-case words, from prose or from a name in any case style."""
    return [word.lower() for word in _WORD.findall(text)]


def stems(words: Iterable[str]) -> frozenset[str]:
    """The stems of the words that mean something."""
    return frozenset([stem(word) for word in words if word not in _EMPTY])


def kin(words: Iterable[str]) -> frozenset[str]:
    """The stems of these words' near-synonyms."""
    return frozenset().union(*[_KIN.get(stem(word), ()) for word in words])


def join(items: list[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


_KIN: dict[str, frozenset[str]] = {}
for _line in _GROUPS.strip().splitlines():
    _group = frozenset(map(stem, _line.split()))
    _KIN.update({member: _group | _KIN.get(member, _group) for member in _group})
