"""Ranks the course's pages for a query. A provider's error message finds its rule first."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from courseapp.engine.content.cache import built_once
from courseapp.engine.inspection.matching import ErrorMatch, match_error
from courseapp.learn.course.field_guide import Entry
from courseapp.learn.course.search_index import Page, searchable_pages

_WORD = re.compile(r"\w+")
_MOST_WORDS = 40
_TITLE_WEIGHT = 6
_SNIPPET = 190
_FILLER = re.compile(
    "a|an|and|are|be|can|do|does|for|how|i|in|is|it|my|of|on|or|the|to|what|when|why|with"
)


@dataclass(frozen=True)
class Cause:
    match: ErrorMatch
    entry: Entry


@dataclass(frozen=True)
class Hit:
    page: Page
    snippet: SafeString


@dataclass(frozen=True)
class Results:
    causes: list[Cause]
    hits: list[Hit]


def search(query: str, limit: int) -> Results:
    causes = [Cause(match, Entry(match.rule)) for match in match_error(query)]
    # Once the error is known, its words and its traceback's would only find noise.
    if causes and causes[0].match.certain:
        return Results(causes, [])
    wanted = _wanted(query)
    shown = tuple(f"#rule-{cause.match.rule.id}" for cause in causes)
    pages = [page for page in _ranked(wanted, query) if not page.url.endswith(shown)]
    return Results(causes, [Hit(page, _snippet(page.text, wanted)) for page in pages[:limit]])


def _wanted(query: str) -> list[set[str]]:
    """For each word of the query, the indexed words that satisfy it."""
    words = list(dict.fromkeys(map(_stem, _WORD.findall(query))))
    # A traceback keeps its meaning at the end.
    words = ([word for word in words if not _FILLER.fullmatch(word)] or words)[-_MOST_WORDS:]
    index = _index()
    wanted = [{word} for word in words]
    # The last word may be half typed.
    if words and (len(words[-1]) > 3 or words[-1] not in index):
        wanted[-1] |= {word for word in index if word.startswith(words[-1])}
    return wanted


def _ranked(wanted: list[set[str]], query: str) -> list[Page]:
    pages, index = searchable_pages(), _index()
    scores: dict[int, list[float]] = {}
    for words in wanted:
        found = sum((index.get(word, Counter()) for word in words), Counter[int]())
        for number, count in found.items():
            rarity = math.log(1 + len(pages) / len(found))
            scores.setdefault(number, []).append(rarity * count / (count + 3))
    # Pages with every word, or failing that with most of them.
    most = max(map(len, scores.values()), default=0)
    best = [number for number, each in scores.items() if len(each) == most > len(wanted) / 2]
    phrase = " ".join(query.casefold().split())

    def score(number: int) -> float:
        page = pages[number]
        boost = (
            3 if phrase == page.title.casefold() else 1.3 if phrase in page.text.casefold() else 1
        )
        return boost * sum(scores[number])

    return [pages[number] for number in sorted(best, key=score, reverse=True)]


@built_once
def _index() -> dict[str, Counter[int]]:
    """For each word, its weighted count on each page."""
    index: dict[str, Counter[int]] = {}
    for number, page in enumerate(searchable_pages()):
        fields = {f"{page.title} {page.names}": _TITLE_WEIGHT, f"{page.text} {page.unquoted}": 1}
        for text, weight in fields.items():
            for word in _WORD.findall(text):
                for form in _forms(word):
                    index.setdefault(form, Counter())[number] += weight
    return index


def _forms(word: str) -> set[str]:
    """An identifier is found whole, and by each of its parts."""
    return {_stem(form) for form in (word, *re.split(r"_|(?<=[a-z])(?=[A-Z])", word)) if form}


def _stem(word: str) -> str:
    word = word.casefold()
    if _FILLER.fullmatch(word):
        return word
    return re.sub(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)$", "", word).replace("authoris", "authoriz")


def _snippet(text: str, wanted: list[set[str]]) -> SafeString:
    """The stretch of text that has most of the words, with those marked."""
    words = set().union(*wanted)
    found = [match for match in _WORD.finditer(text) if _forms(match[0]) & words]

    def variety(start: int) -> int:
        return len({_stem(each[0]) for each in found if 0 <= each.start() - start < _SNIPPET - 60})

    best = max((match.start() for match in found), key=variety, default=0)
    start = text.rfind(" ", 0, best - 40) + 1 if best > 80 else 0
    end = text.find(" ", start + _SNIPPET) % (len(text) + 1)
    html, position = ["… " if start else ""], start
    for match in found:
        if start <= match.start() < end:
            html.append(format_html("{}<mark>{}</mark>", text[position : match.start()], match[0]))
            position = match.end()
    html += [escape(text[position:end]), " …" if end < len(text) else ""]
    return SafeString("".join(html))
