"""Ranks the course's pages for a query. A provider's error message finds its rule first."""

import re
import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise

from django.utils.html import escape
from django.utils.safestring import SafeString

from courseapp.engine.content.cache import built_once
from courseapp.engine.inspection.error_messages import ErrorMatch, ServiceFailure, diagnose
from courseapp.engine.inspection.reading.wrappers import traceback
from courseapp.learn.course.field_guide import Entry
from courseapp.learn.course.search_index import Page, load_search_words, searchable_pages

_WORD = re.compile(r"\w+")
_JOINT = re.compile(r"_|(?<=[a-z])(?=[A-Z])")
_MAX_WORDS = 40
# "Too many requests" is an error, and a subject to read about as well.
_MAX_TOPIC_WORDS = 4
# Around each match in a snippet. Authored text holds no control character.
_OPEN, _CLOSE = "\x02", "\x03"
_FILLER = re.compile(
    "a|about|am|an|and|any|are|as|at|be|but|by|can|could|did|do|does|for|from|get|gets|has|have|how"
    "|i|if|in|is|it|its|just|me|my|of|on|or|s|should|so|t|that|the|there|this|to|was|way|we|what|when"
    "|where|which|why|will|with|would|you"
)
# Every section is about this, so it tells none apart.
_THE_SUBJECT = re.compile("(tool|function) call")
# What a match counts for in a title, the text, the unquoted text and the symptoms.
_WEIGHTS = "6, 1, 0.5, 8"
# As a share of the best hit's score.
_WEAKEST_HIT = 0.1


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
    # An error that is not about the transcript.
    failure: ServiceFailure | None = None


def search(query: str, limit: int) -> Results:
    diagnosis = diagnose(traceback.without_frames(query), traceback.frames(query))
    matches, failure = (diagnosis.matches, diagnosis.failure) if diagnosis else ([], None)
    causes = [Cause(match, Entry(match.rule)) for match in matches]
    # Once the error is known, its words and its traceback's would only find noise.
    is_known = diagnosis and diagnosis.causes and diagnosis.certain
    if is_known and len(query.split()) > _MAX_TOPIC_WORDS:
        return Results(causes, [], failure)
    shown = tuple(f"#rule-{cause.match.rule.id}" for cause in causes)
    hits = [hit for hit in _hits(query) if not hit.page.url.endswith(shown)]
    return Results(causes, hits[:limit], failure)


def _hits(query: str) -> list[Hit]:
    """Rank the pages by BM25, scaled by how many of the query's words each one has."""
    if not (terms := _terms(query)):
        return []
    # A copy for each search, so that no connection is shared between threads.
    with closing(sqlite3.connect(":memory:")) as index:
        index.deserialize(_index())
        counts = Counter(
            number
            for term in terms
            for (number,) in index.execute("SELECT rowid FROM pages(?)", [term])
        )
        rows = index.execute(
            f"SELECT rowid, bm25(pages, {_WEIGHTS}), snippet(pages, 1, ?, ?, '…', 32)"
            " FROM pages(?)",
            [_OPEN, _CLOSE, " OR ".join([*terms, *_pairs(query)])],
        ).fetchall()
    pages = searchable_pages()
    rows = [row for row in rows if counts[row[0]] > len(terms) / 4]
    scores = {
        number: -bm25 * counts[number] ** 0.5 * _boost(pages[number], query)
        for number, bm25, _ in rows
    }
    floor = max(scores.values(), default=0) * _WEAKEST_HIT
    rows.sort(key=lambda row: -scores[row[0]])
    return [
        Hit(pages[number], _marked(text)) for number, _, text in rows if scores[number] >= floor
    ]


def _terms(query: str) -> list[str]:
    """The query's words as FTS5 strings, in which no character is an operator."""
    words = list(dict.fromkeys(_WORD.findall(query.lower().replace("authoris", "authoriz"))))
    # A traceback keeps its meaning at the end.
    words = ([word for word in words if not _FILLER.fullmatch(word)] or words)[-_MAX_WORDS:]
    groups = [line.split() for line in load_search_words().synonyms]
    terms = []
    for word in words:
        others = [other for group in groups if _is_in(word, group) for other in group]
        # The last word may be half typed.
        own = f'"{word}"*' if word == words[-1] else f'"{word}"'
        # A synonym counts only among the symptoms, which are written in such words.
        terms.append(
            " OR ".join([own, *(f'symptoms: "{other}"' for other in others if other != word)])
        )
    return terms


def _pairs(query: str) -> list[str]:
    """Return neighbouring words as phrases, since "same tool" says more than either word."""
    words = _WORD.findall(query.lower())[-_MAX_WORDS:]
    pairs = (pair for pair in pairwise(words) if not any(map(_FILLER.fullmatch, pair)))
    phrases = (" ".join(pair) for pair in pairs)
    return [f'symptoms: "{phrase}"' for phrase in phrases if not _THE_SUBJECT.match(phrase)]


def _is_in(word: str, group: list[str]) -> bool:
    return any(word.removesuffix(ending) in group for ending in ("", "s", "d", "ed", "ing"))


def _boost(page: Page, query: str) -> float:
    phrase = " ".join(query.casefold().split())
    if phrase in page.teaches:
        return 4
    return 3 if phrase == page.title.casefold() else 1.3 if phrase in page.text.casefold() else 1


@built_once
def _index() -> bytes:
    """An SQLite database of its own, so that search works beside PostgreSQL too."""
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(
            "CREATE VIRTUAL TABLE pages USING fts5(title, text, unquoted, symptoms,"
            """ tokenize = "porter unicode61 tokenchars '_'")"""
        )
        for number, page in enumerate(searchable_pages()):
            title, rest = f"{page.title} {page.names}", f"{page.text} {page.unquoted}"
            unquoted = f"{page.unquoted} {_parts(rest)}"
            index.execute(
                "INSERT INTO pages (rowid, title, text, unquoted, symptoms) VALUES (?, ?, ?, ?, ?)",
                [number, f"{title} {_parts(title)}", page.text, unquoted, page.symptoms],
            )
        index.commit()
        return index.serialize()


def _parts(text: str) -> str:
    """The parts of each identifier, so that `call` finds `tool_call_id` and `functionCall`."""
    return " ".join(_JOINT.sub(" ", word) for word in _WORD.findall(text) if _JOINT.search(word))


def _marked(snippet: str) -> SafeString:
    return SafeString(escape(snippet).replace(_OPEN, "<mark>").replace(_CLOSE, "</mark>"))
