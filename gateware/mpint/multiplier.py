"""Unsigned integer multipliers, with DSPs and without, behind one interface."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed
from litegf.gateware.linear import split
from litegf.gateware.mpint.arithmetic import add, gated, piped

# An Artix-7 DSP takes a whole tile. An ECP5 takes it in two multipliers and an adder.
_TILE_A, _TILE_B = 24, 16
_SERIAL_BITS = 8


class Timing(NamedTuple):
    latency: int
    interval: int = 1


class Multiplier(wiring.Component):
    """`product` is a·b + addend, `latency` cycles after they were `valid`.

    They may be so once in `interval` cycles. In other cycles the product is 0, if b and the addend
    were. The addend is no wider than either factor, and so never makes the product longer.
    """

    @staticmethod
    @abstractmethod
    def timing(a_bits: int, b_bits: int) -> Timing: ...

    def __init__(self, a_bits: int, b_bits: int, addend_bits: int = 0) -> None:
        self.latency, self.interval = self.timing(a_bits, b_bits)
        super().__init__(
            {
                "a": In(a_bits),
                "b": In(b_bits),
                "addend": In(addend_bits),
                "valid": In(1),
                "product": Out(a_bits + b_bits),
            }
        )


class Quartered(Multiplier):
    """For a word: four DSPs, which also join the middle products. It takes no addend."""

    @staticmethod
    def timing(a_bits: int, b_bits: int) -> Timing:
        return Timing(3)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        half = -(-len(self.a) // 2)
        (a_low, a_high), (b_low, b_high) = split(self.a, half), split(self.b, half)
        outer = Cat(piped(m, a * b, 2) for a, b in ((a_low, b_low), (a_high, b_high)))
        middle = piped(m, piped(m, a_low * b_high) + piped(m, a_high * b_low))
        m.d.comb += self.product.eq(piped(m, _overlap(outer, middle, half)))
        return m


class Tiled(Multiplier):
    """For a digit: a row of DSPs for each piece of b, and a tree of adders that joins the rows.

    In a row, each DSP works a cycle after the one below, and adds what that one carries. So a
    row's low bits are a cycle ahead of its last tile, and that halves each adder of the tree.
    """

    @staticmethod
    def timing(a_bits: int, b_bits: int) -> Timing:
        return Timing(1 + -(-a_bits // _TILE_A) + _levels(-(-b_bits // _TILE_B)))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        pieces = [piped(m, piece, 1 + i) for i, piece in enumerate(split(self.a, _TILE_A))]
        rows = []
        for b, addend in zip_longest(
            split(self.b, _TILE_B), split(self.addend, _TILE_B), fillvalue=Cat()
        ):
            carried, tiles = piped(m, addend), []
            for piece in pieces:
                b = piped(m, b)
                tiles.append(piped(m, (piece * b + carried)[: len(piece) + len(b)]))
                carried = tiles[-1][_TILE_A:]
            early = reversed(tiles[:-1])
            low = [piped(m, tile[:_TILE_A], wait) for wait, tile in enumerate(early)]
            rows.append((Cat(reversed(low)), tiles[-1]))
        low_bits, high_bits = self._join(m, rows)
        m.d.comb += self.product.eq(Cat(piped(m, low_bits), high_bits))
        return m

    def _join(self, m: Module, rows: Sequence[tuple[Value, Value]]) -> tuple[Value, Value]:
        """Each number comes as its low bits, and a cycle later the rest."""
        if len(rows) == 1:
            return rows[0]
        half = len(rows) // 2
        (low, high), (other_low, other_high) = (
            self._join(m, r) for r in (rows[:half], rows[half:])
        )
        shift = half * _TILE_B
        fitting = len(low) - shift
        low_sum = piped(m, _overlap(low, other_low[:fitting], shift))
        upper = Cat(piped(m, other_low[fitting:]), other_high)
        if len(rows) == 2:
            return low_sum[:-1], piped(m, add(upper, high, low_sum[-1])[:-1])
        # The chain would be too long, so its last carry only chooses the bits above the overlap.
        middle, top = piped(m, add(upper[: len(high)], high, low_sum[-1])), upper[len(high) :]
        chosen = Mux(middle[-1], piped(m, (top + 1)[:-1]), piped(m, top))
        return low_sum[:-1], Cat(middle[:-1], chosen)


class Serial(Multiplier):
    """Without DSPs: a byte of b in each cycle, through a tree of adders."""

    @staticmethod
    def timing(a_bits: int, b_bits: int) -> Timing:
        steps = -(-b_bits // _SERIAL_BITS)
        return Timing(steps + _levels(_SERIAL_BITS) + 3, steps)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        with m.If(self.valid):
            a, b = piped(m, self.a), piped(m, self.b)
        step = Signal(range(self.interval))
        with m.If(delayed(m, self.valid) | step.any()):
            m.d.sync += step.eq(Mux(step == self.interval - 1, 0, step + 1))

        a, byte = piped(m, a), piped(m, b.word_select(step, _SERIAL_BITS))
        terms = [gated(a, bit) for bit in byte]
        for level in range(_levels(_SERIAL_BITS)):
            pairs = zip(terms[::2], terms[1::2], strict=True)
            width = len(a) + (2 << level)
            terms = [piped(m, _overlap(*pair, 1 << level)[:width]) for pair in pairs]

        wait = 2 + _levels(_SERIAL_BITS)
        first, addend = delayed(m, self.valid, wait), piped(m, self.addend, wait)
        high = Signal(len(self.a), reset_less=True)
        low = Signal(self.interval * _SERIAL_BITS, reset_less=True)
        total = add(terms[0], Mux(first, addend, high), Cat(0))
        m.d.sync += Cat(low, high).eq(Cat(low[_SERIAL_BITS:], total))
        whole = delayed(m, first, self.interval)
        m.d.comb += self.product.eq(piped(m, Mux(whole, Cat(low, high), 0)))
        return m


def _levels(terms: int) -> int:
    return (terms - 1).bit_length()


def _overlap(low: Value, high: Value, shift: int) -> Value:
    """low + (high << shift), with an adder that spans only their overlap."""
    return Cat(low[:shift], low[shift:] + high)
