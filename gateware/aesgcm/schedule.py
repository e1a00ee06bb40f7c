"""Expands a key, a byte a cycle, and keeps the round keys."""

from abc import abstractmethod
from collections.abc import Mapping

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litegf.gateware.aesgcm.fips197 import double, substitute
from litegf.gateware.aesgcm.packets import BLOCK_BYTES, BLOCK_WORDS, KEY_SIZES, WORD_BYTES

_ROUND_BITS = 4


class Expansion(wiring.Component):
    """After a reset it wipes the round keys. Then it takes a key's bytes, and goes on by itself
    until it is `ready`.

    Each new byte is the one a key's length before it, plus the one a word before it. In some words
    the latter goes through the S-box. A shift register holds the bytes that this needs.
    """

    def __init__(self, columns: int, ports: Mapping[str, wiring.Member]) -> None:
        self._row_bytes = columns * WORD_BYTES
        self._rows = (BLOCK_BYTES << _ROUND_BITS) // self._row_bytes
        super().__init__(
            {
                "wiping": Out(1, init=1),
                "size": In(range(len(KEY_SIZES))),  # its place in KEY_SIZES; steady from then on
                "feed": In(1),
                "byte": In(8),
                "ready": Out(1),
                "rounds": Out(_ROUND_BITS),
                **ports,
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        window = Signal(8 * max(KEY_SIZES))  # the newest byte is the lowest
        newest = Signal(8, init=-1 % 256)  # that byte's number
        word = Signal(3)  # where the next byte is, within a key's length
        expanding, ended = Signal(), Signal()
        lookup, constant, moves = Signal(8), Signal(8, init=1), self.feed | expanding
        (substituted,) = substitute(m, [lookup], when=moves)

        def back(distance: int) -> Value:
            return window.word_select(distance - 1, 8)

        def next_is(byte: int) -> Value:
            return newest[:2] == (byte - 1) % WORD_BYTES

        # Gates, since a carry chain for two bits is slower.
        longest, size_plus_1 = self.size[1], Cat(~self.size[0], self.size.any())
        earlier = Mux(longest, back(32), Mux(self.size[0], back(24), back(16)))
        added = Mux((word == 0) | longest & (word == 4), substituted, back(4))
        takes_constant = (word == 0) & next_is(0)
        expanded = earlier ^ added ^ Mux(takes_constant, constant, 0)
        # The S-box works two bytes ahead. Word 0 is also rotated, and word 4 is not.
        straight = longest & word.matches(3, 4)
        with m.If(moves):
            m.d.sync += [
                window.eq(Cat(Mux(expanding, expanded, self.byte), window)),
                lookup.eq(Mux(straight, back(2), Mux(next_is(1), back(5), back(1)))),
            ]
            with m.If(next_is(3)):
                m.d.sync += word.eq(word + 1)
                with m.If(word == Cat(1, size_plus_1)):
                    m.d.sync += [word.eq(0), expanding.eq(1)]
        with m.If(expanding & takes_constant):
            m.d.sync += constant.eq(double(m, constant))
        with m.If(expanding & (newest == Cat(Const(14, 4), self.rounds))):
            m.d.sync += [expanding.eq(0), ended.eq(1)]
        m.d.sync += self.ready.eq(ended)
        m.d.comb += self.rounds.eq(Cat(0, size_plus_1, 1))

        row = newest[exact_log2(self._row_bytes) :]
        with m.If(moves | self.wiping):
            m.d.sync += newest.eq(newest + Mux(self.wiping, self._row_bytes, 1))
        with m.If(row == self._rows - 2):
            m.d.sync += self.wiping.eq(0)
        self._keep(m, window, row, moves)
        return m

    @abstractmethod
    def _keep(self, m: Module, window: Value, row: Value, moves: Value) -> None:
        """A byte joins `window` in the cycle after `moves`. It belongs to `row`."""


class Schedule(Expansion):
    """Once `ready`, it shows the `columns` columns of round key at `address`."""

    def __init__(self, columns: int) -> None:
        rows = (BLOCK_WORDS << _ROUND_BITS) // columns
        super().__init__(
            columns, {"address": In(range(rows)), "key": Out(8 * columns * WORD_BYTES)}
        )

    def _keep(self, m: Module, window: Value, row: Value, moves: Value) -> None:
        # A row is written over and over as its bytes come, and is right the last time.
        m.submodules.keys = keys = Memory(shape=len(self.key), depth=self._rows, init=[])
        write, read = keys.write_port(), keys.read_port(domain="comb")
        m.d.comb += [
            read.addr.eq(Mux(self.ready, self.address, row)),
            write.addr.eq(read.addr),
            write.data.eq(window),
            write.en.eq(~self.ready),
            self.key.eq(read.data),
        ]
