"""Registers beside each core, for an engine whose cores are spread over the chip.

A wire across the chip takes most of a fast cycle, which leaves none for a core's handshake.
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed
from litegf.gateware.fabric.dma.layout import report_field
from litegf.gateware.fabric.stream import Stream

# In the fast clock this stands for the `ready` of the Receiver, whose symbols are all taken.
PACE = data.StructLayout({"has_room": 1, "at_final": 1, "stops_at_report": 1})
# The cycles by which a source's outpost is behind: one for its symbol, one for the pace.
LAG = 2
# Whether any sink's outpost has a symbol for its core, and whether one has just given its core one.
SINKS = data.StructLayout({"hold": 1, "gave": 1})


class SinkOutpost(wiring.Component):
    """A queue of two symbols, which adds a cycle. The core's `ready` moves none of their bits."""

    def __init__(self, each: Stream) -> None:
        self._bits = each.layout.size
        super().__init__({"sink": In(each.signature), "source": Out(each.signature)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sink, source = self.sink, self.source
        slots = [Signal(self._bits, reset_less=True, name=f"slot{i}") for i in range(2)]
        full, filling, oldest = Signal(), Signal(), Signal()
        waits = source.valid & ~source.ready
        m.d.comb += [sink.ready.eq(~full), source.p.eq(Mux(oldest, slots[1], slots[0]))]
        m.d.sync += [
            source.valid.eq(sink.valid | full | waits),
            full.eq(waits & (sink.valid | full)),
            filling.eq(filling ^ (sink.valid & ~full)),
            oldest.eq(oldest ^ (source.valid & source.ready)),
        ]
        for number, slot in enumerate(slots):
            # When it is empty both follow the engine, which wipes them.
            with m.If(~source.valid | ~full & (filling == number)):
                m.d.sync += slot.eq(sink.p)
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
