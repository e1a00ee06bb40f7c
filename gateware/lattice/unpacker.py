"""Words to coefficients, a field a cycle.

    0       A field is due. If it needs another word, that joins the one before it.
    1 to 3  Three shifts cut it out of those two.
    4       A sampler's few bits become a small number.
    5, 6    It is reduced, or taken from the constant, or decompressed.
    7       Its place is counted, unless a sampler rejects it.
    8, 9    It joins its neighbour, in ML-KEM, and is written.

An order takes all the words that it names, and drops the fields after the 256th. So not even a
sampler's pace depends on its input.
"""

from collections.abc import Callable

from amaranth import Array, C, Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed, wire
from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.lattice import modular
from litegf.gateware.lattice.fields import exceeds_twice, field_mask
from litegf.gateware.lattice.modular import staged
from litegf.gateware.lattice.operations import DECOMPRESS_SHIFT
from litegf.gateware.lattice.orders import ORDER
from litegf.gateware.lattice.rings import CELL_BITS, COEFFICIENTS, LANE_BITS, VALUE_BITS
from litegf.gateware.lattice.store import INDEX_BITS

_COUNTED = 7


class Unpacker(wiring.Component):
    """`index` and `writes` come two cycles before their `word`, as the store wants them."""

    def __init__(self) -> None:
        super().__init__(
            {
                "order": In(ORDER),
                "start": In(1),
                "stopping": In(1),
                "finish": Out(1),
                "input": In(stream.Signature(WORD_BITS)),
                "index": Out(INDEX_BITS),
                "writes": Out(1),
                "word": Out(CELL_BITS),
                "out_of_range": Out(1),
                "too_few": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        order, count = self.order, Signal(range(COEFFICIENTS + 1))
        dsa, signed = staged(m, order.dsa, 6), staged(m, order.signed)
        due, field = self._cut(m)

        small, rejected = _sampled(m, order, field)
        y = Mux(staged(m, order.binomial | order.bounded), small, field)
        a, b = Mux(signed, order.constant, y), Mux(signed, y, modular.modulus(order.dsa))
        value, below = modular.difference(m, staged(m, a), staged(m, b), dsa)
        accepted = delayed(m, due, 6) & (below | ~order.uniform) & ~staged(m, rejected, 2)
        too_large = Mux(signed, staged(m, exceeds_twice(m, field, order.constant)), ~below)

        keeps = wire(m, delayed(m, accepted) & ~count[-1])
        with m.If(self.start):
            m.d.sync += count.eq(0)
        with m.Elif(keeps):
            m.d.sync += count.eq(count + 1)
        m.d.comb += [
            self.index.eq(Mux(order.dsa, count, count[1:INDEX_BITS])),
            self.writes.eq(keeps & (order.dsa | count[0])),
        ]
        m.d.sync += [
            self.out_of_range.eq(keeps & order.unpack & staged(m, too_large)),
            self.too_few.eq(self.finish & ~count[-1]),
        ]

        scaled = staged(m, staged(m, field[:DECOMPRESS_SHIFT]) * staged(m, order.constant))
        scaled = staged(m, scaled + (1 << DECOMPRESS_SHIFT - 1))[DECOMPRESS_SHIFT:][:LANE_BITS]
        coefficient = staged(m, Mux(order.decompress, scaled, value))
        with m.If(delayed(m, keeps)):
            pair = Cat(self.word[LANE_BITS:], coefficient[:LANE_BITS])
            m.d.sync += self.word.eq(Mux(dsa, coefficient, pair))
        with m.If(delayed(m, self.finish)):
            m.d.sync += self.word.eq(0)
        return m

    def _cut(self, m: Module) -> tuple[Value, Value]:
        """Whether a field is due in this cycle, and its bits four cycles later."""
        order, words = self.order, self.input
        active, wants, full = Signal(), Signal(), Signal()
        left = Signal(len(order.words), reset_less=True)
        held, newer, older = (Signal(WORD_BITS, reset_less=True) for _ in range(3))
        spare = Signal(
            range(-WORD_BITS, WORD_BITS), init=-1
        )  # bits of `newer` above the next field
        needs, above = spare[-1], spare[:-1]
        minus_bits = staged(m, (-order.bits)[: len(spare)])

        due, ends = wire(m, active & (~needs | full)), wire(m, active & needs & ~full & ~wants)
        m.d.comb += [
            words.ready.eq(wants & (~full | needs)),
            self.finish.eq(delayed(m, ends, _COUNTED)),
        ]
        with m.If(~full | needs):
            m.d.sync += [held.eq(words.payload), full.eq(words.valid & wants)]
        with m.If(words.valid & words.ready):
            m.d.sync += [left.eq(left - 1), wants.eq(left != 1)]
        with m.If(full & needs):
            m.d.sync += [older.eq(newer), newer.eq(held)]
        with m.If(due):
            m.d.sync += spare.eq(above + minus_bits)
        with m.If(~active):
            m.d.sync += [each.eq(0) for each in (held, newer, older)]
            m.d.sync += [left.eq(order.words), spare.eq(minus_bits)]
        with m.If(self.start):
            m.d.sync += [active.eq(1), wants.eq(1)]
        with m.If(self.stopping):
            m.d.sync += wants.eq(0)
        with m.If(ends):
            m.d.sync += active.eq(0)

        shift = staged(m, (minus_bits - above)[: len(spare)])
        field = staged(m, (Cat(older, newer) >> (shift[4:] << 4))[: VALUE_BITS + 15])
        field = staged(m, (field >> (staged(m, shift[2:4]) << 2))[: VALUE_BITS + 3])
        field = (field >> staged(m, shift[:2], 2))[:VALUE_BITS]
        return due, staged(m, field & field_mask(m, order.bits))


def _sampled(m: Module, order: data.View, field: Value) -> tuple[Value, Value]:
    """η less the sample that a field stands for, and whether it stands for none."""

    def table(bits: int, function: Callable[[int], int]) -> Value:
        return Array(C(function(each), 4) for each in range(1 << bits))[field[:bits]]

    def binomial(eta: int) -> Value:
        return table(2 * eta, lambda y: eta - (y % (1 << eta)).bit_count() + (y >> eta).bit_count())

    odd, four = staged(m, order.constant[0]), staged(m, order.constant[2])
    bounded = Mux(four, field[:4], table(4, lambda y: y % 5))
    rejected = order.bounded & Mux(four, field[:4].matches(*range(9, 16)), field[:4].all())
    return Mux(order.bounded, bounded, Mux(odd, binomial(3), binomial(2))), rejected
