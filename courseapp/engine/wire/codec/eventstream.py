"""Amazon's binary event stream.

A frame is its total length, its headers' length, a checksum of those two, the headers, a JSON
payload, and a checksum of all that came before.
"""

import struct
from collections.abc import Iterable, Iterator
from zlib import crc32

from courseapp.engine.wire import jsontext
from courseapp.engine.wire.codec.fields import Fields
from courseapp.engine.wire.dialect import StreamEvent
from courseapp.engine.wire.findings import DecodeError

CONTENT_TYPE = "application/vnd.amazon.eventstream"
_PRELUDE = struct.Struct(">III")
_STRING = 7


def frame(event: StreamEvent) -> bytes:
    name = (event.name or "").encode()
    kind = b"exception" if name.endswith(b"Exception") else b"event"
    headers = b"".join(
        (
            _header(b":%s-type" % kind, name),
            _header(b":content-type", b"application/json"),
            _header(b":message-type", kind),
        )
    )
    payload = jsontext.dump_bytes(event.data)
    lengths = struct.pack(">II", _PRELUDE.size + len(headers) + len(payload) + 4, len(headers))
    return _with_checksum(_with_checksum(lengths) + headers + payload)


def unframe(chunks: Iterable[bytes]) -> Iterator[StreamEvent]:
    buffer = bytearray()
    for chunk in chunks:
        buffer += chunk
        while len(buffer) >= _PRELUDE.size:
            total, headers_length, _ = _PRELUDE.unpack_from(buffer)
            _verified(bytes(buffer[: _PRELUDE.size]))
            if len(buffer) < total:
                break
            inside = _verified(bytes(buffer[:total]))[_PRELUDE.size :]
            del buffer[:total]
            headers = dict(_read_headers(inside[:headers_length]))
            name = headers.get(b":event-type") or headers.get(b":exception-type", b"")
            data = Fields(jsontext.load(inside[headers_length:]), (), "").raw
            yield StreamEvent(name.decode(errors="replace"), data)
    if buffer:
        raise DecodeError((), "the stream ends in the middle of a frame")


def _header(name: bytes, value: bytes) -> bytes:
    return bytes([len(name)]) + name + struct.pack(">BH", _STRING, len(value)) + value


def _read_headers(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    while data:
        name, data = data[1 : 1 + data[0]], data[1 + data[0] :]
        if data[:1] != bytes([_STRING]):
            raise DecodeError((), "a frame has a header that is not a string")
        end = 3 + int.from_bytes(data[1:3])
        yield name, data[3:end]
        data = data[end:]


def _with_checksum(data: bytes) -> bytes:
    return data + crc32(data).to_bytes(4)


def _verified(data: bytes) -> bytes:
    if _with_checksum(data[:-4]) != data:
        raise DecodeError((), "a frame does not match its checksum")
    return data[:-4]
