"""Blocks back to back with nothing else, as other systems read and write them."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

import numpy as np

from litegf.gateware.catalogue.codes import ReedSolomon
from litegf.host.coding.checked import MAGIC, CheckedFile, named_code
from litegf.host.coding.coder import Coder, Piece
from litegf.host.coding.layout import Layout

# CCSDS's, and what a receiver of the other polarity makes of it.
_SYNC_MARKER = re.compile(b"\x1a\xcf\xfc\x1d|\xe5\x30\x03\xe2")
_MOST_MARKERS_TRIED = 4


class BareFile:
    def __init__(self, layout: Layout, *, randomised: bool) -> None:
        self.layout = layout
        self._sequence = np.resize(_randomiser(), layout.block_bytes) * randomised

    def check_size(self, size: int, *, encoded: bool) -> None:
        """Before a SoC is at hand. Sync markers also spoil the size, and `decode` names them."""
        if not (encoded and self.layout.is_ccsds):
            self.layout.check_size(size, encoded=encoded)

    def encode(self, coder: Coder, source: BinaryIO, size: int | None) -> Iterator[Piece]:
        layout, offset = self.layout, 0
        while data := source.read(coder.blocks_at_once * layout.data_bytes):
            layout.check_size(offset + len(data), encoded=False)
            layout.check_symbols(data, offset)
            blocks = self._turned(coder.encode(data))
            yield Piece(blocks, len(data), [0] * layout.words(len(data)))
            offset += len(data)

    def decode(self, coder: Coder, source: BinaryIO, size: int | None) -> Iterator[Piece]:
        layout, offset = self.layout, 0
        while blocks := source.read(coder.blocks_at_once * layout.block_bytes):
            if not offset:
                self._check_opening(coder, blocks)
            layout.check_size(max(size or 0, offset + len(blocks)), encoded=True)
            data, changes = coder.decode(self._turned(blocks))
            words = enumerate(changes, offset // layout.block_bytes * layout.depth)
            losses = [self._loss(word) for word, changed in words if changed is None]
            yield Piece(data, len(data), changes, losses)
            offset += len(blocks)

    def _loss(self, word: int) -> str:
        block = word // self.layout.depth
        return (
            f"lost_word: {word}, in the block at offset {block * self.layout.block_bytes} of the "
            f"input and {block * self.layout.data_bytes} of the output"
        )

    def _turned(self, blocks: bytes) -> bytes:
        """Randomises them, or undoes that."""
        return (np.frombuffer(blocks, np.uint8) ^ np.resize(self._sequence, len(blocks))).tobytes()

    def _check_opening(self, coder: Coder, blocks: bytes) -> None:
        """Refuses what would decode to wrong data without a lost word."""
        layout = self.layout
        # Bare blocks whose data are a checked file of the same code have their first parity twice.
        parity = blocks[layout.data_bytes : layout.block_bytes]
        is_outermost = blocks.startswith(MAGIC) and not blocks.startswith(
            parity, layout.block_bytes
        )
        if is_outermost and CheckedFile(layout).is_named(named_code(blocks)):
            raise ValueError("the input is a checked file, not bare blocks: leave out --raw")
        is_sent = isinstance(layout.code, ReedSolomon)
        markers = list(islice(_SYNC_MARKER.finditer(blocks), _MOST_MARKERS_TRIED))
        # Other codes are sent behind this marker too, and a cyclic one "corrects" the shift.
        if is_sent and markers and not any(self._is_data(coder, m) for m in markers):
            raise ValueError(
                f"the input has the sync marker {markers[0][0].hex()} at offset "
                f"{markers[0].start()}: remove the markers, and all else between the blocks"
            )

    def _is_data(self, coder: Coder, marker: re.Match[bytes]) -> bool:
        """A decoder overwrites a marker that is no part of a codeword, or gives the word up."""
        start = marker.start() % self.layout.block_bytes
        block = self._turned(marker.string[marker.start() - start :][: self.layout.block_bytes])
        if len(block) <= self.layout.parity_bytes:
            return False
        data, changes = coder.decode(block)
        place = slice(start, start + len(marker[0]))
        return set(changes) == {0} or (None not in changes and data[place] == block[place])


def _randomiser() -> np.ndarray:
    """One period of CCSDS's sequence of 255 bits, eight times over to fill whole bytes."""
    bits = [1] * 8
    while len(bits) < 8 * 255:
        bits.append(bits[-1] ^ bits[-3] ^ bits[-5] ^ bits[-8])
    return np.packbits(bits)
