"""Turns of phrase whose meaning is in none of their words: "how many people" is a population."""

import re

CURRENCIES = {"dollars": "USD", "euros": "EUR", "pounds": "GBP", "yen": "JPY"}
_CURRENCY = "|".join([*CURRENCIES, *CURRENCIES.values()])
_SUM = r"(?:half|[£$€]?\d[\d.,%]{0,15})"

# By a word that the idiom must hold, so that most prompts are searched for none: the idiom, and
# the word that it stands for.
_BY_WORD = {
    "back": {
        rf"money back|(?:give|pay|want|like|get)(?: me| us| my)* {_SUM}(?: \w+)? back": "reimburse"
    },
    "return": {"(?:want|like|need) to return": "reimburse"},
    "you": {
        "you (?:have|got) any": "available",
        r"(?:do you have|have you got)(?<!tools do you have)(?=\W*$)": "available",
    },
    "how": {
        "how many people(?= live| are there| in )": "population",
        "how old": "age",
        "how (?:tall|high)": "height",
        "how much (?:is|are|for)": "cost",
    },
    "who": {"who wrote": "author"},
    "when": {r"(?<=when )(?=(?:does|do|is) .{1,40} (?:open|close|shut)\b)\w+": "hours"},
    "time": {"on time": "status"},
    "order": {"in order to": ""},
    **{
        currency.lower(): {rf"(?:{_CURRENCY}) (?:in|to|into) (?:{_CURRENCY})": "exchange"}
        for currency in (*CURRENCIES, *CURRENCIES.values())
    },
}
_IDIOMS = {
    word: [(re.compile(rf"(?i)\b(?:{idiom})\b"), meaning) for idiom, meaning in idioms.items()]
    for word, idioms in _BY_WORD.items()
}
_OPERATOR = re.compile(
    r"\d(?:(?P<plus> ?\+)|(?P<minus> - )|(?P<times> ?[*×])|(?P<divide> ?÷| / ))(?= ?\d)"
)
_OPINION = re.compile(
    r"(?i)\W*(?:(?:i|we)(?: \w+ly| just)? (?:love|hate|like|enjoy|adore|dislike)\b(?! to )"
    r"|thanks? (?:you )?for\b|have an? (?:good|great|nice|lovely|safe)\b"
    r"|(?!wh|how)(?:(?:the|my|our|this|that) )?\w+ (?:is|are|was|were) (?:so |very |really )?"
    r"(?:great|good|nice|lovely|fun|wonderful|awful|terrible|boring|bad)\b)"
    # Anything more may be a request.
    r"(?: (?!(?:and|but|now|please|so|then)\b)[^\W\d]+){0,5}[ .!]*"
)


def meanings(text: str, words: list[str]) -> list[str]:
    """The text's words, with each idiom's own replaced by the one that it stands for."""
    for word in sorted(_IDIOMS.keys() & words):
        for idiom, meaning in _IDIOMS[word]:
            if match := idiom.search(text):
                spent = match[0].lower().split()
                words = [each for each in words if each not in spent] + [meaning] * bool(meaning)
    return words + [match.lastgroup or "" for match in _OPERATOR.finditer(text)]


def is_opinion(prompt: str) -> bool:
    """Whether it only mentions a topic, as "I love trains" does, and asks for nothing."""
    return _OPINION.fullmatch(prompt) is not None
