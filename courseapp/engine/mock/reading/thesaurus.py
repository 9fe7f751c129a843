"""The words that people use for the words that tools are named with."""

from collections import defaultdict
from collections.abc import Iterable

from courseapp.engine.mock.reading import words

# Words before a colon stand for one another. Words after it only suggest them.
# An underscore joins two words that are said in that order, with at most four between.
_ENTRIES = """
    weather forecast temperature: rain snow sunny hot cold warm windy umbrella coat jacket freezing
    weather forecast temperature: humid storm degrees hotter colder warmer cloudy chilly temp
    stock inventory availability: available units sold carry buy sell many_left any_left you_have
    stock inventory availability: you_got many_there are_left how_many
    track shipment delivery parcel package: where arrive courier carrier get_here turn_up show_up
    track shipment delivery parcel package: eta dispatched when_come when_get when_here its_way
    order purchase: bought what_buy
    refund reimburse repay: money_back want_back give_back pay_back like_back get_back to_return
    cancel: call_off scrap void stop
    assign: reassign give_to hand_to
    price cost fare quote total: how_much worth trading paid pay spend spent charged expensive
    price quote: how_doing
    status state: on_time delayed progress late
    calculate calculator compute evaluate math maths arithmetic: work_out equation algebra
    add plus sum:
    subtract minus: difference
    multiply times:
    divide: quotient
    convert exchange conversion:
    translate translation: how_say
    search google browse: look_up
    book reserve reservation:
    flight: fly plane airfare
    hotel accommodation: room stay
    restaurant table: dinner lunch eat
    send email mail message text notify: forward write tell drop note
    create make add new: open file raise schedule place log put set_up book arrange
    schedule: book arrange set_up
    update change edit modify: rename set move
    delete remove erase: drop get_rid wipe
    turn switch set toggle: dim change put make
    restart reboot: bounce
    complete finish: done mark tick
    event meeting appointment calendar agenda diary schedule: call busy i_free
    remind reminder:
    task todo:
    ticket issue bug:
    customer user account profile client: who
    product item catalogue catalog: sell
    time clock timezone:
    hours opening: when_open when_close when_shut time_open time_close
    define definition meaning dictionary: mean
    directions route navigate distance: far how_get
    coordinates latitude longitude lat lon lng geocode:
    policy faq article rules:
    news headlines:
    play song music: listen put_on
    transfer pay wire: send move
    balance funds: how_much
    billing invoice payment: bill charge refund
    technical tech: error crash bug broken
    quantity qty count:
    guests people party persons adults passengers seats:
    city location place town:
    population inhabitants residents: many_people populous
    age born birthday: how_old years
    height elevation altitude: tall how_high
    author writer: wrote written
    movie film: directed director starring
    recipe: cook bake ingredients how_make
    joke: laugh funny
    thermostat heating: degrees temperature heat
    light lamp:
    minutes mins min:
    seconds secs sec:
    directory folder dir:
"""
MAX_GAP = 4

# By a word's stem, the stems that stand for it or suggest it.
_SUGGESTED_BY: dict[str, set[str]] = defaultdict(set)
# By a phrase's first word and then its second, the whole phrase.
PHRASES: dict[str, dict[str, str]] = defaultdict(dict)
for _line in _ENTRIES.strip().splitlines():
    _heads, _hints = (side.split() for side in _line.split(":"))
    for _head in _heads:
        _SUGGESTED_BY[words.stem(_head)] |= {
            each if "_" in each else words.stem(each) for each in _heads + _hints
        }
    for _phrase in (each for each in _hints if "_" in each):
        PHRASES[_phrase.split("_")[0]][_phrase.split("_")[1]] = _phrase
STEMS = frozenset().union(*_SUGGESTED_BY.values())


def suggesting(stems: Iterable[str]) -> frozenset[str]:
    """Returns the stems and phrases that a user might say for any of these stems."""
    return frozenset().union(*[_SUGGESTED_BY.get(stem, ()) for stem in stems])
