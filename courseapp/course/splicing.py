"""Responses made mostly of HTML that was built, and compressed, once.

Compressing a lesson takes longer than everything else that its request does. Deflate blocks can
be laid end to end, so only the few parts that belong to this reader are compressed each time.
"""

import struct
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.middleware.gzip import re_accepts_gzip
from django.utils.cache import patch_vary_headers
from isal import isal_zlib

from courseapp.course.rendering import WRITTEN_ORIGIN

# Where a template wants the next built piece. Escaped text cannot contain it.
SLOT = "<!--built-->"
_GZIP_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"
_LAST_BLOCK = b"\x03\x00"


@dataclass(frozen=True)
class _Piece:
    raw: bytes
    deflated: bytes


def splice(request: HttpRequest, html: str, built: Iterable[str]) -> HttpResponse:
    """`html` with each `SLOT` filled from `built`, in order."""
    origin = f"{request.scheme}://{request.get_host()}"
    first, *rest = html.split(SLOT)
    pieces = [_own_piece(first)]
    for text, after in zip(built, rest, strict=True):
        pieces += [_built_piece(text, origin), _own_piece(after)]
    if re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")):
        response = HttpResponse(_gzip(pieces), headers={"Content-Encoding": "gzip"})
    else:
        response = HttpResponse(b"".join(piece.raw for piece in pieces))
    patch_vary_headers(response, ["Accept-Encoding"])
    return response


@lru_cache(maxsize=256)
def _built_piece(html: str, origin: str) -> _Piece:
    html = html.replace(f"{WRITTEN_ORIGIN}/mock", f"{origin}/mock")
    return _piece(html, zlib.compressobj(9, wbits=-zlib.MAX_WBITS))


def _own_piece(html: str) -> _Piece:
    # As small as zlib's quickest level makes it, in a third of the time.
    return _piece(html, isal_zlib.compressobj(1, wbits=-zlib.MAX_WBITS))


def _piece(html: str, compressor: Any) -> _Piece:
    raw = html.encode()
    return _Piece(raw, compressor.compress(raw) + compressor.flush(zlib.Z_SYNC_FLUSH))


def _gzip(pieces: list[_Piece]) -> bytes:
    checksum = 0
    for piece in pieces:
        checksum = isal_zlib.crc32(piece.raw, checksum)
    trailer = struct.pack("<II", checksum, sum(len(piece.raw) for piece in pieces))
    return b"".join([_GZIP_HEADER, *(piece.deflated for piece in pieces), _LAST_BLOCK, trailer])
