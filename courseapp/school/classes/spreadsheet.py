"""CSV that a spreadsheet opens as it was meant, and never runs."""

import csv
import re
from collections.abc import Iterable

from django.http import HttpResponse

from courseapp.web.http import attachment

Cell = str | int | float | None

# Where the list separator is a semicolon, Excel starts a new cell at each one, quoted or not.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"\u200b-\u200f\u2060\ufeff]*[-=+@－＝＋＠])""")


def inert(cell: Cell) -> Cell:
    """Return the text, with an apostrophe before anything that could begin a formula."""
    return _FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell


def csv_response(filename: str, rows: Iterable[Iterable[Cell]]) -> HttpResponse:
    # Without the byte order mark, Excel reads the file in the machine's legacy encoding.
    response = attachment(filename, "\ufeff", "text/csv; charset=utf-8")
    csv.writer(response).writerows(map(inert, row) for row in rows)
    return response
