"""The checked file: records that say what they hold, each in whole blocks of the code.

Nothing lies outside the blocks, so a record's head and checksum survive whatever its data do.
docs/files.md has the format.
"""

import hashlib
import math
import re
import secrets
import struct
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from tempfile import SpooledTemporaryFile
from typing import IO, BinaryIO

from litegf.host.coding.coder import Changes, Coder, Piece, cut
from litegf.host.coding.layout import Layout

MAGIC, VERSION = b"\x89LGF", 1
_CHECKSUM_BYTES = _IDENTITY_BYTES = 8
# The file's identity, the data's offset in it and their size, and the size of the code's name.
_PLACE = struct.Struct(f">{_IDENTITY_BYTES}sQIH")
_PLACE_START = len(MAGIC) + 1 + _CHECKSUM_BYTES
HEAD_BYTES = _PLACE_START + _PLACE.size
# Heads then take under 2% of the file, and of the time.
_LEAST_RECORD_BYTES = 2048
# This much is decoded in the hope of a first record. After it, only what has a record's magic is.
_PATIENCE_BYTES = 1 << 13
_RECORDS_AFTER_A_SLIP = 8
_PIECE_BYTES = 1 << 16


@dataclass(frozen=True)
class _Record:
    """A stretch of the input. Unless it is `sound`, what it says of itself is only a guess."""

    stored_bytes: int
    data: bytes = b""
    changes: Changes = ()
    sound: bool = False
    decoded: bool = False  # it is sound, and no word of it was given up
    identity: bytes = b""
    offset: int = 0
    last: bool = False
    code: str = ""


class CheckedFile:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout = replace(layout, packed=True)
        blocks = -(-_LEAST_RECORD_BYTES // layout.data_bytes)
        self._record_bytes = blocks * layout.data_bytes
        self._stored_bytes = blocks * layout.block_bytes
        # Under a very short code, parity lies between the magic's bytes.
        parts = cut(MAGIC, layout.data_bytes)
        self._magic = re.compile((b"(?s:.{%d})" % layout.parity_bytes).join(map(re.escape, parts)))

    def check_size(self, size: int, *, encoded: bool) -> None:
        """Any size may be a checked file, or what is left of one."""

    def encode(self, coder: Coder, source: BinaryIO, size: int | None) -> Iterator[Piece]:
        # A pipe can't be read twice. Other input always gives the same file.
        identity = secrets.token_bytes(_IDENTITY_BYTES) if size is None else _digest(source)
        code, offset, last = str(self.layout).encode(), 0, False
        while not last:
            records, start = bytearray(), offset
            while not last and len(records) < self._records_at_once(coder) * self._record_bytes:
                room = self._record_bytes - HEAD_BYTES - len(code)
                data = source.read(room)
                body = _PLACE.pack(identity, offset, len(data), len(code)) + code + data
                records += MAGIC + bytes([VERSION]) + _checksum(body) + body
                code, offset, last = b"", offset + len(data), len(data) < room
            records += bytes(-len(records) % self.layout.data_bytes)
            words = self.layout.words(len(records))
            yield Piece(coder.encode(bytes(records)), offset - start, [0] * words)

    def decode(self, coder: Coder, source: BinaryIO, size: int | None) -> Iterator[Piece]:
        """Puts sound records in their places, and between them what came instead."""
        opening = source.read(_LEAST_RECORD_BYTES)
        identity, code, written, ended = b"", "", 0, False
        unused, foreign = 0, False  # of what came since the last record that was used
        with SpooledTemporaryFile(_PIECE_BYTES) as doubtful:
            for record in self._records(coder, source, bytearray(opening)):
                if record.sound and not identity:
                    if record.code and not self.is_named(record.code):
                        raise UnknownInputError(self._refusal(opening, record.code))
                    identity = record.identity
                code = code or record.code
                if ended or record.identity != identity or not record.sound:
                    foreign |= record.sound and record.identity != identity
                    # The first record's data follow the code's name, even if its head is lost.
                    name_bytes = 0 if identity or unused or code else len(str(self.layout))
                    doubtful.write(record.data[name_bytes:])
                    unused += record.stored_bytes
                    continue
                if record.offset < written:  # a repeat, or one that was given up
                    unused += record.stored_bytes
                    continue
                if gap := record.offset - written:
                    where = f"{written} to {record.offset - 1}"
                    yield from self._lost(doubtful, gap, where, foreign)
                elif unused:
                    yield _ignored(unused)
                yield Piece(record.data, len(record.data), record.changes)
                written, ended = record.offset + len(record.data), record.last
                unused, foreign = 0, False
                doubtful.seek(0)
                doubtful.truncate()
            if not identity and not self.is_named(code):
                raise UnknownInputError(self._refusal(opening, named_code(opening)))
            if not ended:
                yield from self._lost(doubtful, doubtful.tell(), f"{written} to the end", foreign)
            elif foreign:
                loss = f"lost_bytes: all after the first {written}, where another file follows"
                yield Piece(changes=[None], remarks=[loss])
            elif unused:
                yield _ignored(unused)

    def is_named(self, code: str) -> bool:
        return _parsed(code) == self.layout

    def _records_at_once(self, coder: Coder) -> int:
        return max(1, coder.blocks_at_once * self.layout.data_bytes // self._record_bytes)

    def _records(self, coder: Coder, source: BinaryIO, waiting: bytearray) -> Iterator[_Record]:
        """All of the input, in order. After bytes were added or dropped, it finds the next one."""
        count = most = self._records_at_once(coder)
        ready: deque[_Record] = deque()
        patience: float = _PATIENCE_BYTES
        while True:
            if not ready:
                batch_bytes, count = min(count, most) * self._stored_bytes, min(2 * count, most)
                waiting += source.read(batch_bytes + self._stored_bytes - len(waiting))
                if not waiting:
                    return
                if patience > 0:
                    ready.extend(self._read(coder, waiting[:batch_bytes]))
                else:
                    ready.append(_Record(min(len(waiting), self._stored_bytes)))
            record = ready.popleft()
            patience -= record.stored_bytes
            if record.sound and record.last:
                ready.clear()
                patience = 0
            elif record.sound or (record.code and self.is_named(record.code)):
                patience = math.inf
            if not record.sound and (start := self._find(coder, waiting, record)) is not None:
                # What was decoded past a slip is wasted, and another may be near.
                ready.clear()
                count = _RECORDS_AFTER_A_SLIP
                record, patience = replace(record, stored_bytes=start), math.inf
            del waiting[: record.stored_bytes]
            yield record

    def _find(self, coder: Coder, waiting: bytearray, failed: _Record) -> int | None:
        """Where a sound record starts, within the one that `waiting` was taken to begin with."""
        first = 1 if failed.changes else 0
        for magic in self._magic.finditer(waiting, first, 2 * self._stored_bytes):
            start = magic.start()
            stored = waiting[start : start + self._stored_bytes]
            # A short checked file among the data is sound too, but lies in no codeword.
            if start < failed.stored_bytes and self._read(coder, stored)[0].decoded:
                return start
        return None

    def _read(self, coder: Coder, stored: bytearray) -> list[_Record]:
        data, changes = coder.decode(bytes(stored) + bytes(-len(stored) % self.layout.block_bytes))
        records, words = [], self.layout.words(self._record_bytes)
        for index, content in enumerate(cut(data, self._record_bytes)):
            size = min(self._stored_bytes, len(stored) - index * self._stored_bytes)
            records.append(self._parse(content, size, changes[index * words :][:words]))
        return records

    def _parse(self, content: bytes, stored_bytes: int, changes: Changes) -> _Record:
        head = content[:HEAD_BYTES].ljust(HEAD_BYTES, b"\0")
        identity, offset, data_bytes, code_bytes = _PLACE.unpack_from(head, _PLACE_START)
        start, end = HEAD_BYTES + code_bytes, HEAD_BYTES + code_bytes + data_bytes
        if not head.startswith(MAGIC + bytes([VERSION])) or end > self._record_bytes:
            return _Record(stored_bytes, content[HEAD_BYTES:], changes)
        record = _Record(stored_bytes, content[start:end], changes, code=named_code(content))
        if not head[:_PLACE_START].endswith(_checksum(content[_PLACE_START:end])):
            return record
        words = self.layout.words(end)
        return replace(
            record,
            stored_bytes=min(stored_bytes, words // self.layout.depth * self.layout.block_bytes),
            # A word that the decoder gave up has lost only its parity, or the filling.
            changes=[changed or 0 for changed in changes[:words]],
            sound=True,
            decoded=None not in changes[:words],
            identity=identity,
            offset=offset,
            last=end < self._record_bytes,
        )

    def _lost(self, doubtful: IO[bytes], size: int, where: str, foreign: bool) -> Iterator[Piece]:
        """`size` bytes of what came, and zeros where too little did."""
        cause = "damaged or missing" + ", or of another file than the rest" * foreign
        yield Piece(changes=[None] * (size == 0), remarks=[f"lost_bytes: {where}: {cause}"])
        doubtful.seek(0)
        step = _PIECE_BYTES // _LEAST_RECORD_BYTES * self._record_bytes
        for start in range(0, size, step):
            count = min(step, size - start)
            data = doubtful.read(count).ljust(count, b"\0")
            yield Piece(data, count, [None] * self.layout.words(count))

    def _refusal(self, opening: bytes, code: str) -> str:
        version = opening.partition(MAGIC)[2][:1]
        if _parsed(code) and not self.is_named(code):
            return f"it was encoded with {code}, not {self.layout}"
        if version > bytes([VERSION]):
            return f"it has format {version[0]}, and this release of LiteGF reads {VERSION}"
        cause = f"it is cut short, damaged beyond repair, or has another code than {self.layout}"
        if version:
            return cause
        return f"it holds no checksums. If it is bare blocks, add --raw; if not, {cause}"


class UnknownInputError(ValueError):
    """The input is no checked file of this code, or nothing is left of it."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"no byte of the input could be verified: {cause}")


def named_code(opening: bytes) -> str:
    """What a file's first bytes call its code. Under most codes they need no decoding."""
    record = opening[max(0, opening.find(MAGIC)) :]
    if not record.startswith(MAGIC + bytes([VERSION])) or len(record) < HEAD_BYTES:
        return ""
    size = _PLACE.unpack_from(record, _PLACE_START)[-1]
    return record[HEAD_BYTES:][:size].decode(errors="replace")


def _parsed(code: str) -> Layout | None:
    with suppress(ValueError):
        return Layout.parse(code, packed=True)
    return None


def _ignored(size: int) -> Piece:
    return Piece(remarks=[f"ignored_bytes: {size} of the input, which the file doesn't need"])


def _checksum(body: bytes) -> bytes:
    return hashlib.sha256(body).digest()[:_CHECKSUM_BYTES]


def _digest(source: BinaryIO) -> bytes:
    start, total = source.tell(), hashlib.sha256()
    while piece := source.read(_PIECE_BYTES):
        total.update(piece)
    source.seek(start)
    return total.digest()[:_IDENTITY_BYTES]
