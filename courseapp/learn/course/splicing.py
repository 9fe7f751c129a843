"""Pages that are rendered, and compressed, once for all their readers.

Compressing a lesson takes longer than everything else that its request does. Deflate blocks can
be laid end to end, so only the parts that belong to this reader are compressed each time.
"""

import gzip
import re
import struct
import zlib
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.middleware.gzip import re_accepts_gzip
from django.utils.cache import patch_vary_headers
from django.utils.html import escape
from isal import isal_zlib

from courseapp.learn.course.rendering import WRITTEN_ORIGIN
from courseapp.web.ui.personal import HOLE, Personal, render_for_everyone

_VARIES = re.compile(f"({HOLE}|{re.escape(WRITTEN_ORIGIN)}(?=/mock))")
# Shorter text goes with the personal parts around it: alone, it would hardly shrink.
_SHORTEST_SHARED = 1500
_GZIP_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"
_LAST_BLOCK = b"\x03\x00"


class _Block(NamedTuple):
    deflated: bytes
    checksum: int
    length: int


class SharedPage:
    def __init__(self, template: str, context: dict[str, Any]) -> None:
        self._parts: list[_Block | list[str | Personal]] = []
        for is_long, run in groupby(_pieces(template, context), _is_long):
            pieces = list(run)
            self._parts.append(_best_block("".join(map(str, pieces))) if is_long else pieces)

    def response(self, request: HttpRequest) -> HttpResponse:
        body = _gzip([_block_for(request, part) for part in self._parts])
        if re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")):
            response = HttpResponse(body, headers={"Content-Encoding": "gzip"})
        else:
            response = HttpResponse(gzip.decompress(body))
        patch_vary_headers(response, ["Accept-Encoding"])
        return response


def _pieces(template: str, context: dict[str, Any]) -> Iterator[str | Personal]:
    html, fillers = render_for_everyone(template, context)
    for piece in _VARIES.split(html):
        yield fillers.pop(0) if piece == HOLE else _origin if piece == WRITTEN_ORIGIN else piece


def _origin(request: HttpRequest) -> str:
    """Snippets point at the server that the reader is really using."""
    return escape(f"{request.scheme}://{request.get_host()}")


def _is_long(piece: str | Personal) -> bool:
    return isinstance(piece, str) and len(piece) >= _SHORTEST_SHARED


def _best_block(html: str) -> _Block:
    return _block(html, zlib.compressobj(9, wbits=-zlib.MAX_WBITS))


def _block_for(request: HttpRequest, part: _Block | list[str | Personal]) -> _Block:
    if isinstance(part, _Block):
        return part
    html = "".join([piece if isinstance(piece, str) else piece(request) for piece in part])
    # As small as zlib's quickest level makes it, in a third of the time.
    return _block(html, isal_zlib.compressobj(1, wbits=-zlib.MAX_WBITS))


def _block(html: str, compressor: Any) -> _Block:
    raw = html.encode()
    deflated = compressor.compress(raw) + compressor.flush(zlib.Z_SYNC_FLUSH)
    return _Block(deflated, isal_zlib.crc32(raw), len(raw))


def _gzip(blocks: list[_Block]) -> bytes:
    checksum = 0
    for block in blocks:
        checksum = isal_zlib.crc32_combine(checksum, block.checksum, block.length)
    trailer = struct.pack("<II", checksum, sum(block.length for block in blocks))
    return b"".join([_GZIP_HEADER, *(block.deflated for block in blocks), _LAST_BLOCK, trailer])
