"""Sends blocks through a SoC, as many in a line as its memory holds."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import tee

import numpy as np

from litegf.gateware.catalogue.codes import NAMED_CODES, Code, Nand, parse_code
from litegf.host.coding.layout import Layout, Symbols
from litegf.host.transport.shell import Reply

# Longer lines save little, and progress would be seen less often.
_MOST_LINE_BYTES = 1 << 14
# Of the arena, for a code's own tables.
_RESERVED_BYTES = 4096
# The serial line idles for about one buffer's time at the end of each call.
_BUFFERS_AT_ONCE = 64

# The symbols changed in each codeword, or None if it is lost.
Changes = Sequence[int | None]


@dataclass(frozen=True)
class Piece:
    """The next part of a file's output."""

    output: bytes = b""
    data_bytes: int = 0  # of the user's, that it stands for
    changes: Changes = ()
    remarks: Sequence[str] = ()  # lines for the user, such as where a loss is


class Coder:
    """Uses the `fec` core if it was built for this code, and else the library on `simd`."""

    def __init__(
        self,
        layout: Layout,
        info: Mapping[str, str],
        run: Callable[[Iterable[str]], Iterable[Reply]],
    ) -> None:
        self.layout, self._run = layout, run
        self.cycles = 0  # that the SoC has spent computing
        self._line_bytes = (
            layout.data_symbols + layout.parity_symbols
        ) * layout.shell_type.itemsize
        # The SoC holds a line's blocks twice, and a result for each codeword.
        room = min(int(info["arena_bytes"]) - _RESERVED_BYTES, 2 * _MOST_LINE_BYTES)
        most = max(1, room // (2 * self._line_bytes + 4 * layout.depth))
        self._blocks_a_line = dict.fromkeys(("encoder", "decoder"), most)
        self.blocks_at_once = most  # that a caller should bring
        if buffer := int(info.get("input_buffer", 0)):
            # The serial line stays full if a reply is over before the SoC's buffer has filled.
            for unit, symbols in (
                ("encoder", layout.parity_symbols),
                ("decoder", layout.data_symbols),
            ):
                reply_bytes = symbols * layout.shell_type.itemsize
                blocks = min(buffer // (2 * reply_bytes), 2 * buffer // self._line_bytes, most)
                self._blocks_a_line[unit] = max(1, blocks)
            self.blocks_at_once = max(1, _BUFFERS_AT_ONCE * buffer // self._line_bytes)
        fits = (
            info.get("fec_block_bytes") == str(self._line_bytes)
            and parse_code(info["fec_code"]) == layout.code
        )
        self._fec_settings = set(info["fec"].split() if fits else ())

    def core(self, unit: str) -> str:
        """The one that does the work of the "encoder" or the "decoder"."""
        return "fec" if {"units=both", f"units={unit}"} & self._fec_settings else "simd"

    def encode(self, data: bytes) -> bytes:
        layout, blocks = self.layout, bytearray()
        sent = self._send(
            "protect", "encoder", cut(data, layout.data_bytes), layout.data_as_symbols
        )
        for pieces, _, reply in sent:
            parities = self._rows(reply, "parity", len(pieces))
            for piece, parity in zip(pieces, parities, strict=True):
                blocks += piece + layout.stored(parity, layout.parity_bytes)
        return bytes(blocks)

    def decode(self, blocks: bytes) -> tuple[bytes, Changes]:
        """A lost codeword's data are as they came."""
        layout, data = self.layout, bytearray()
        changes: list[int | None] = []
        sent = self._send("repair", "decoder", cut(blocks, layout.block_bytes), self._word)
        for pieces, words, reply in sent:
            sizes = [len(piece) - layout.parity_bytes for piece in pieces]
            results = iter(reply["changed"].split())
            repaired = self._rows(reply, "data", len(words))
            for word, symbols, size in zip(words, repaired, sizes, strict=True):
                received = word[: layout.data_symbols]
                strays = (symbols ^ received) & self._padding(size)
                for codeword in (slice(i, None, layout.depth) for i in range(layout.depth)):
                    result = next(results)
                    # A change to what was never sent shows a codeword that is not the shortened
                    # code's.
                    lost = result == "lost" or strays[codeword].any()
                    changes.append(None if lost else int(result))
                    if lost:
                        symbols[codeword] = received[codeword]
                data += layout.data_as_stored(symbols, size)
        short = blocks[len(blocks) - len(blocks) % layout.block_bytes :]
        if short and (zeros := self._blank_errors(short, changes[-1])) is not None:
            size = len(short) - layout.parity_bytes
            data[-size:], changes[-1] = b"\xff" * size, zeros
        return bytes(data), changes

    def _blank_errors(self, sector: bytes, changed: int | None) -> int | None:
        """The SoC can't see that a short sector is blank, behind the zeros that pad it."""
        code = self.layout.code
        if not (isinstance(code, Nand) and code.reads_as_blank(sector, None)):
            return None
        zeros = 8 * len(sector) - int.from_bytes(sector, "big").bit_count()
        return zeros if changed is None or zeros < changed else None

    def _word(self, block: bytes) -> Symbols:
        layout = self.layout
        data, parity = block[: -layout.parity_bytes], block[-layout.parity_bytes :]
        return np.append(
            layout.data_as_symbols(data), layout.symbols(parity, layout.parity_symbols)
        )

    def _padding(self, size: int) -> Symbols:
        """The bits of a block's data that `size` bytes leave unused."""
        zeros, ones = (self.layout.data_as_symbols(byte * size) for byte in (b"\0", b"\xff"))
        return ~(zeros ^ ones)

    def _send(
        self, operation: str, unit: str, pieces: list[bytes], as_word: Callable[[bytes], Symbols]
    ) -> Iterator[tuple[list[bytes], list[Symbols], Reply]]:
        """Each line's pieces, their words and its reply. A line is made as late as it can be, so
        that the host works while the SoC does."""
        code, depth = self.layout.code, self.layout.depth
        command = f"{code.family} {operation} {_shortest_name(code)}" + f",depth={depth}" * (
            depth > 1
        )
        if self.core(unit) == "fec":
            command = f"fec {operation}"
        count, kind = self._blocks_a_line[unit], self.layout.shell_type
        lines = [pieces[start : start + count] for start in range(0, len(pieces), count)]
        sent, kept = tee([as_word(piece) for piece in line] for line in lines)
        replies = self._run(
            f"{command} {np.concatenate(words).astype(kind).tobytes().hex()}" for words in sent
        )
        for reply, line, words in zip(replies, lines, kept, strict=True):
            self.cycles += reply.cycles
            yield line, words, reply

    def _rows(self, reply: Reply, name: str, count: int) -> Symbols:
        symbols = np.frombuffer(reply.bytes(name), self.layout.shell_type)
        return symbols.astype(np.uint16).reshape(count, -1)


@cache
def _shortest_name(code: Code) -> str:
    """Every line repeats it."""
    for name in NAMED_CODES:
        with suppress(ValueError):  # a name that needs more parameters
            if parse_code(name) == code:
                return name
    return code.notation


def cut(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data), size)]
