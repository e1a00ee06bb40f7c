"""Registers beside each core, for an engine whose cores are spread over the chip.

A wire across the chip takes most of a fast cycle, which leaves none for a core's handshake.
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed
from litegf.gateware.fabric.dma.layout import report_field
from litegf.gateware.fabric.in_step import Skid
from litegf.gateware.fabric.stream import Stream

# In the fast clock this stands for the `ready` of the Receiver, whose symbols are all taken.
PACE = data.StructLayout({"has_room": 1, "at_final": 1, "stops_at_report": 1})
# The cycles by which a source's outpost is behind: one for its symbol, one for the pace.
LAG = 2


class SinkOutpost(wiring.Component):
    """Adds a cycle. Both `sink.ready` and all that the core sees are registers."""

    def __init__(self, each: Stream) -> None:
        self._layout = each.layout
        super().__init__({"sink": In(each.signature), "source": Out(each.signature)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.skid = skid = Skid(self._layout)
        wiring.connect(m, wiring.flipped(self.sink), skid.sink)
        offered, source = Signal(self._layout, reset_less=True), self.source
        m.d.comb += [skid.source.ready.eq(~source.valid | source.ready), source.p.eq(offered)]
        with m.If(skid.source.ready):
            m.d.sync += [source.valid.eq(skid.source.valid), offered.eq(skid.source.p)]
        return m


class SourceOutpost(wiring.Component):
    """Takes symbols at the Receiver's `pace`, and shows each for the next cycle.

    After one that may be the last for now, it waits until the pace knows of that one.
    """

    def __init__(self, each: Stream) -> None:
        self._stream = each
        taken = stream.Signature(each.layout, always_ready=True)
        members = {"sink": In(each.signature), "source": Out(taken)}
        super().__init__({**members, "chosen": In(1), "pace": In(PACE)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sink, source = self.sink, self.source
        may_take, stopped = self.chosen & self.pace.has_room, Signal(LAG)
        taken = sink.valid & sink.ready
        stops = taken & may_be_last(sink, self._stream, self.pace)
        m.d.sync += [
            stopped.eq(Cat(stops, stopped)),
            sink.ready.eq(may_take & ~stopped.any() & ~stops),
            source.valid.eq(taken),
            # Zeros between transfers, so that nothing of a core's stays here.
            source.p.eq(Mux(delayed(m, may_take), sink.p, 0)),
        ]
        return m


def may_be_last(source: stream.Interface, each: Stream, pace: data.View) -> Value:
    """Whether the Receiver may want no other symbol right after the one on offer."""
    return pace.at_final | source.p[report_field(each)] & pace.stops_at_report
