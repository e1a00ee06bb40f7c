"""The end of a pipeline that can't stall."""

from amaranth import Module, Signal
from amaranth.lib import fifo, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.fabric.stream import Stream

_DEPTH = 32


class Outlet(wiring.Component):
    """Takes every payload that is `valid`, and sets `first`. While `room` is high, the pipeline
    may start a word, so long as it holds no more than 14."""

    def __init__(self, stream: Stream) -> None:
        super().__init__(
            {
                "valid": In(1),
                "payload": In(stream.layout),
                "room": Out(1),
                "source": Out(stream.signature),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        source, first = self.source, Signal(init=1)
        width = len(self.payload.as_value())
        # A memory's own output register would be unknown in simulation, until its first word.
        offered = Signal(width)
        m.submodules.queue = queue = fifo.SyncFIFO(width=width, depth=_DEPTH)
        m.d.comb += [
            queue.w_en.eq(self.valid),
            queue.w_data.eq(self.payload),
            queue.r_en.eq(~source.valid | source.ready),
            source.payload.eq(offered),
            source.p.first.eq(first),
        ]
        with m.If(queue.r_en):
            m.d.sync += source.valid.eq(queue.r_rdy)
        with m.If(queue.r_en & queue.r_rdy):
            m.d.sync += offered.eq(queue.r_data)
        m.d.sync += self.room.eq(queue.level < _DEPTH // 2)
        with m.If(source.valid & source.ready):
            m.d.sync += first.eq(source.p.last)
        return m
