"""The indices of an arithmetic order, one step a cycle.

A transform's step is a butterfly. Its layers follow each other without a pause, since a word is
needed again 32 steps later at the soonest.

Other orders go in Gray's order, so that the bank changes at every step. The second index is then
the first one of the step before, and two polynomials can be read at once.
"""

from amaranth import C, Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.lattice.modular import staged
from litegf.gateware.lattice.orders import ORDER
from litegf.gateware.lattice.rings import DSA, KEM
from litegf.gateware.lattice.store import INDEX_BITS

LATENCY = 2  # from `start` to the first step


class Walker(wiring.Component):
    def __init__(self) -> None:
        super().__init__(
            {
                "order": In(ORDER),
                "start": In(1),
                "valid": Out(1),
                "first": Out(INDEX_BITS),
                "second": Out(INDEX_BITS),
                "root": Out(INDEX_BITS),  # a butterfly's zeta
                "again": Out(1),  # the second pass of a product in ML-KEM
                "last": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        order = self.order
        top = Mux(order.dsa, DSA.cells - 1, KEM.cells - 1)
        last_step = staged(m, Mux(order.butterflies, top >> 1, top))
        running, ends_pass, again = Signal(), Signal(), Signal()
        step, root = Signal(INDEX_BITS), Signal(INDEX_BITS)
        below = Signal(INDEX_BITS - 1)  # a butterfly's span, less 1
        more_passes = staged(
            m,
            order.transform & below[0]
            | order.invert & ~Mux(order.dsa, below[-1], below[-2])
            | order.multiply & ~order.dsa & ~again,
        )

        m.d.sync += ends_pass.eq(step == Cat(C(0, 1), last_step[1:]))
        with m.If(running):
            m.d.sync += step.eq(step + 1)
        with m.If(ends_pass):
            m.d.sync += [
                step.eq(0),
                running.eq(more_passes),
                again.eq(order.multiply & more_passes),
                below.eq(Mux(order.invert, Cat(C(1, 1), below), below >> 1)),
            ]
        with m.If(self.start):
            m.d.sync += [running.eq(1), below.eq(Mux(order.invert, 0, last_step))]

        lower = step & below | (step & ~Cat(below, C(0, 1))) << 1
        span = Cat(C(1, 1), below) & ~Cat(below, C(0, 1))
        m.d.sync += [
            self.valid.eq(running),
            self.first.eq(Mux(order.butterflies, lower, step ^ step >> 1)),
            self.second.eq(Mux(order.butterflies, lower | span, self.first)),
            self.again.eq(again),
            self.last.eq(ends_pass & ~more_passes),
        ]
        ends_group = staged(m, (step & below) == below)
        with m.If(~self.valid):
            m.d.sync += root.eq(Mux(order.invert, top, 1))
        with m.Elif(ends_group):
            m.d.sync += root.eq(root + Mux(order.invert, -1, 1))
        m.d.comb += self.root.eq(root)
        return m
