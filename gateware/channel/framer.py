"""Randomises blocks, puts a marker in front of each, and gives them out a bit a cycle."""

from amaranth import Cat, Const, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.channel.conventions import MARKER, MARKER_BITS
from litegf.gateware.channel.randomiser import Randomiser
from litegf.gateware.channel.settings import RANDOMISER
from litegf.gateware.channel.streams import BIT_SINK, BLOCK_SINK


class Framer(wiring.Component):
    """A marker leaves only once its block has begun to come."""

    def __init__(self, block_bytes: int) -> None:
        self._block_bytes = block_bytes
        super().__init__(
            {
                "randomiser": In(RANDOMISER),
                "sink": In(BLOCK_SINK.signature),
                "source": Out(BIT_SINK.signature),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sink, source = self.sink, self.source
        m.submodules.randomiser = randomiser = Randomiser()
        marker = Const(int.from_bytes(MARKER.to_bytes(4, "big"), "little"), MARKER_BITS)
        # Negative in the marker. Bytes come seldom, so what follows from it may be a cycle late.
        place = Signal(range(-MARKER_BITS // 8, self._block_bytes), init=-MARKER_BITS // 8)
        byte, last, full, taken = Signal(8), Signal(), Signal(), Signal()
        in_marker = place[-1]
        m.d.comb += [
            sink.ready.eq(~full & ~taken & ~in_marker),
            randomiser.chosen.eq(self.randomiser),
            randomiser.restarts.eq(in_marker),
            randomiser.steps.eq(taken),
        ]
        m.d.sync += taken.eq(0)
        with m.If(~full & ~taken):
            m.d.sync += [
                taken.eq(sink.valid),
                byte.eq(
                    Mux(in_marker, marker.word_select(place[:2], 8), sink.p.data ^ randomiser.byte)
                ),
                last.eq(place == self._block_bytes - 1),
            ]
        with m.If(taken):
            m.d.sync += [full.eq(1), place.eq(Mux(last, place.init, place + 1))]

        bits, left, ends = Signal(8), Signal(8), Signal()
        m.d.comb += [
            source.valid.eq(left[0]),
            source.p.data.eq(bits[-1]),
            source.p.last.eq(ends & ~left[1]),
        ]
        with m.If(source.ready):
            m.d.sync += [bits.eq(Cat(0, bits)), left.eq(left[1:])]
        with m.If(full & ~left[1] & (source.ready | ~left[0])):
            m.d.sync += [bits.eq(byte), left.eq(-1), ends.eq(last), full.eq(0)]
        return m
