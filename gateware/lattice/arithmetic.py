"""One butterfly a cycle, (u, v) to u ± w v, which also does every other order's arithmetic.

    0         A walker names the words.
    6         The store has them.
    7         They are zeroed where they aren't wanted. `twist` exchanges v's lanes.
    8, 9      For the inverse butterfly alone, v becomes v − u, and u their sum.
    10 to 22  v is multiplied by w: a zeta, a word of the factor, or the order's constant.
    23, 24    The sum and the difference go back, to where a second walker says.

ML-KEM multiplies pairs: (a0 + a1 x) b is a0 b + a1 (x b). So its product takes two passes, one for
each lane of the factor, over b and over its twist.
"""

from amaranth import Cat, Module, Mux, Value
from amaranth.lib import data, memory, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed
from litegf.gateware.lattice import modular, multiplier, store, walker
from litegf.gateware.lattice.modular import lanes, masked, staged
from litegf.gateware.lattice.orders import ORDER
from litegf.gateware.lattice.rings import CELL_BITS, roots

_CHOSEN = store.READ_CYCLES + 1
_MULTIPLIED = _CHOSEN + modular.SUBTRACT_CYCLES
_PRODUCT = _MULTIPLIED + multiplier.LATENCY
_RESULT = _PRODUCT + modular.SUBTRACT_CYCLES


class Arithmetic(wiring.Component):
    """Its memory ports are the store's. Idle, it works on zeros."""

    def __init__(self) -> None:
        places = data.ArrayLayout(store.PLACE, 2)
        super().__init__(
            {
                "order": In(ORDER),
                "start": In(1),
                "finish": Out(1),
                "read_at": Out(places),
                "read": In(store.WORDS),
                "factor_index": Out(store.INDEX_BITS),
                "factor": In(CELL_BITS),
                "write_at": Out(places),
                "writes": Out(2),
                "written": Out(store.WORDS),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        order = self.order
        m.submodules.reader = reader = walker.Walker()
        m.submodules.writer = writer = walker.Walker()
        m.submodules.multiplier = product = multiplier.Multiplier()
        # Each part has its own copy of these, which keeps their fan-out low.
        dsa = [staged(m, order.dsa, age) for age in range(1, 6)]
        inverts = [staged(m, order.invert, age) for age in range(1, 4)]

        v, u = self._operands(m, reader)
        m.d.comb += [
            reader.order.eq(order),
            reader.start.eq(self.start),
            product.a.eq(modular.subtract(m, v, masked(u, inverts[0]), dsa[0])),
            product.b.eq(self._multiplicand(m, reader)),
            product.dsa.eq(dsa[2]),
            product.rounds.eq(staged(m, order.round | order.compress)),
            product.wraps.eq(staged(m, order.compress)),
            product.wrap_at.eq(staged(m, order.constant[: len(product.wrap_at)])),
        ]
        u = modular.add(m, u, masked(v, inverts[1]), dsa[1])
        u = staged(m, Mux(staged(m, order.butterflies), staged(m, u), u))  # read late otherwise
        u = staged(m, u, _PRODUCT - _CHOSEN - modular.ADD_CYCLES - 3)
        minus_u, plus_u = modular.negate(m, u, dsa[3]), staged(m, masked(u, ~inverts[2]))
        total = modular.subtract(m, masked(product.result, ~inverts[2]), minus_u, dsa[3])
        m.d.comb += [
            self.written.eq(Cat(total, modular.subtract(m, plus_u, product.result, dsa[4]))),
            writer.order.eq(order),
            writer.start.eq(delayed(m, self.start, _RESULT - store.WRITE_LEAD)),
            self.write_at.eq(Cat(writer.first, order.d, writer.second, order.d)),
            self.writes.eq(Cat(writer.valid, writer.valid & order.butterflies)),
            self.finish.eq(writer.last),
        ]
        return m

    def _operands(self, m: Module, reader: walker.Walker) -> tuple[Value, Value]:
        order = self.order
        late_valid, late_again = delayed(m, reader.valid), delayed(m, reader.again)
        t, s = order.t | reader.again, Mux(late_again, order.d, order.s)
        m.d.comb += self.read_at.eq(Cat(reader.first, t, reader.second, s))
        wants_u = Mux(order.butterflies, reader.valid, late_valid & (order.has_s | late_again))
        v, u = self.read
        v = Mux(staged(m, order.twist), Cat(reversed(lanes(v))), v)
        return (
            staged(m, masked(v, delayed(m, reader.valid, store.READ_CYCLES))),
            staged(m, masked(u, delayed(m, wants_u, store.READ_CYCLES))),
        )

    def _multiplicand(self, m: Module, reader: walker.Walker) -> Value:
        order = self.order
        m.submodules.roots = table = memory.Memory(shape=CELL_BITS, depth=512, init=roots())
        port = table.read_port()
        index = Mux(order.butterflies, reader.root, reader.first)
        index = staged(m, index | order.twist << 7, _MULTIPLIED - store.FACTOR_CYCLES - 2)
        m.d.comb += [port.addr.eq(Cat(index, staged(m, ~order.dsa))), self.factor_index.eq(index)]
        root = Mux(staged(m, order.butterflies | order.twist), staged(m, port.data), order.constant)
        word = staged(m, Mux(staged(m, order.multiply), self.factor, root))
        low, high = lanes(word)
        both_high = delayed(m, reader.again, _MULTIPLIED - 1)
        both_low = staged(m, ~(order.dsa | order.butterflies | order.twist)) & ~both_high
        return staged(m, Cat(Mux(both_high, high, low), Mux(both_low, low, high)))
