"""The convolutional encoder, at a bit a cycle."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.channel.conventions import CONSTRAINT, GENERATORS, LONGEST_PERIOD
from litegf.gateware.channel.outlet import Outlet
from litegf.gateware.channel.settings import CONVOLUTION, looked_up
from litegf.gateware.channel.streams import BIT_SINK, SYMBOL_SOURCE
from litegf.gateware.expressions import delayed


class Encoder(wiring.Component):
    """It starts from zeros, and is never reset. An odd symbol waits for the next bit's, and a bit's
    `last` goes on the pair that holds its final symbol.

    `convolution` must stay as it is from a reset on.
    """

    def __init__(self, *, convolution: int = 0) -> None:
        super().__init__(
            {
                "convolution": In(CONVOLUTION, init=convolution),
                "sink": In(BIT_SINK.signature),
                "source": Out(SYMBOL_SOURCE.signature),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sink, chosen = self.sink, self.convolution
        m.submodules.outlet = outlet = Outlet(SYMBOL_SOURCE)
        wiring.connect(m, outlet.source, wiring.flipped(self.source))
        coded = looked_up(m, chosen, lambda code: code.is_coded)
        inverts = looked_up(m, chosen, lambda code: code.inverts)
        last_place = looked_up(m, chosen, lambda code: len(code.sent) - 1)
        finals = looked_up(m, chosen, lambda code: code.final_generators)

        taken, bit = delayed(m, sink.valid & sink.ready), delayed(m, sink.p.data)
        bits, place = Signal(CONSTRAINT), Signal(range(LONGEST_PERIOD))
        m.d.comb += sink.ready.eq(outlet.room)
        with m.If(taken):
            m.d.sync += [
                bits.eq(Cat(bits[1:], bit)),
                place.eq(Mux(place == last_place, 0, place + 1)),
            ]
        generator = delayed(m, finals.bit_select(place, 1))
        first, second = ((bits & taps).xor() for taps in GENERATORS)
        earlier = delayed(m, Mux(generator, first, second ^ inverts))
        later = delayed(m, Mux(coded, Mux(generator, second ^ inverts, first), bits[-1]))
        both, last = delayed(m, coded & (place == 0), 2), delayed(m, sink.p.last, 3)

        holds, held, held_last = Signal(), Signal(), Signal()
        m.d.sync += outlet.valid.eq(0)
        with m.If(delayed(m, taken, 2)):
            m.d.sync += [
                holds.eq(holds ^ ~both),
                held.eq(later),
                held_last.eq(last),
                outlet.valid.eq(holds | both),
                outlet.payload.data.eq(
                    Mux(holds, Cat(held, Mux(both, earlier, later)), Cat(earlier, later))
                ),
                outlet.payload.last.eq(holds & held_last | last & ~(holds & both)),
            ]
        return m
