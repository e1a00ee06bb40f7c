"""Coefficients to words, a coefficient a cycle.

    0         Its word is named to the store, if the buffer is less than half full.
    6, 7      The store has the word, and the coefficient is picked.
    8 to 10   It is taken from the constant and cut to its bits. `check` only compares it.
    11 to 13  Three shifts bring it to its place in a word, which goes to the buffer when whole.

The buffer offers a word every other cycle.
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, memory, stream, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed, wire
from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.lattice import modular
from litegf.gateware.lattice.fields import exceeds_twice, field_mask
from litegf.gateware.lattice.modular import lanes, masked, staged
from litegf.gateware.lattice.orders import ORDER
from litegf.gateware.lattice.rings import CELL_BITS, VALUE_BITS
from litegf.gateware.lattice.store import INDEX_BITS, READ_CYCLES

_BUFFER_WORDS = 32
_REDUCED = READ_CYCLES + 3
_OUTPUT = data.StructLayout({"data": WORD_BITS, "last": 1, "given": 1})


class Packer(wiring.Component):
    """`wiping` must last for 32 cycles or more."""

    def __init__(self) -> None:
        super().__init__(
            {
                "order": In(ORDER),
                "start": In(1),
                "wiping": In(1),
                "finish": Out(1),
                "index": Out(INDEX_BITS),
                "word": In(CELL_BITS),
                "output": Out(stream.Signature(_OUTPUT)),
                "large": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        order = self.order
        dsa, signed = staged(m, order.dsa, 7), staged(m, order.signed, 2)
        active, room, count = Signal(), Signal(), Signal(INDEX_BITS)
        steps = wire(m, active & room)
        m.d.comb += self.index.eq(Mux(order.dsa, count, count >> 1))
        with m.If(self.start):
            m.d.sync += active.eq(1)
        with m.If(steps):
            m.d.sync += [count.eq(count + 1), active.eq(~count.all())]

        low, high = lanes(self.word)
        x = Mux(dsa, self.word[:VALUE_BITS], Mux(staged(m, count[0], READ_CYCLES), high, low))
        a, b = Mux(signed, order.constant, x), masked(x, signed)
        value, _ = modular.difference(m, staged(m, a), staged(m, b), dsa)
        valid, last = (delayed(m, each, _REDUCED) for each in (steps, steps & count.all()))
        large = exceeds_twice(m, value, order.constant)
        m.d.sync += self.large.eq(delayed(m, valid & order.check) & large)

        packs = wire(m, valid & ~order.check)
        field = staged(m, masked(value & field_mask(m, order.bits), packs))
        word, whole = self._gather(m, field, packs)
        m.d.sync += room.eq(self._buffer(m, Cat(word, delayed(m, last & packs, 4)), whole))
        gone = self.output.valid & self.output.ready & self.output.p.last
        m.d.sync += self.finish.eq(gone | last & order.check)
        return m

    def _gather(self, m: Module, field: Value, coming: Value) -> tuple[Value, Value]:
        """`coming` is a cycle ahead of `field`. Returns a word, and whether it is whole."""
        place, fills = Signal(range(WORD_BITS)), Signal()
        m.d.sync += fills.eq(0)
        with m.If(coming):
            m.d.sync += Cat(place, fills).eq(place + self.order.bits)
        shift = staged(m, place)
        field = staged(m, field << shift[:2])
        field = staged(m, field << (staged(m, shift[2:4]) << 2))
        field = wire(m, field << (staged(m, shift[4], 2) << 4))
        gathered, whole = Signal(WORD_BITS), delayed(m, fills, 2)
        word = gathered | field[:WORD_BITS]
        m.d.sync += gathered.eq(Mux(whole, field[WORD_BITS:], word))
        with m.If(self.wiping):
            m.d.sync += gathered.eq(0)
        return staged(m, word), delayed(m, whole)

    def _buffer(self, m: Module, word: Value, whole: Value) -> Value:
        """Returns whether it has room for all that is on its way."""
        m.submodules.buffer = ring = memory.Memory(shape=len(word), depth=_BUFFER_WORDS, init=[])
        tail, head = ring.write_port(), ring.read_port(domain="comb")
        output, holds = self.output, Signal()
        m.d.comb += [tail.en.eq(whole | self.wiping), tail.data.eq(word)]
        m.d.sync += holds.eq(tail.addr != head.addr)
        with m.If(tail.en):
            m.d.sync += tail.addr.eq(tail.addr + 1)
        with m.If(holds & ~output.valid | self.wiping):
            m.d.sync += head.addr.eq(head.addr + 1)
        with m.If(~output.valid):
            m.d.sync += [output.valid.eq(holds), output.payload.eq(Cat(head.data, self.order.give))]
        with m.Elif(output.ready):
            m.d.sync += output.valid.eq(0)
        return ~(tail.addr - head.addr)[len(head.addr) - 1]
