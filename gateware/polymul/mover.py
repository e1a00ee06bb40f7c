"""Moves a run of the window's words in from the sink, or out to the source."""

from amaranth import Cat, Const, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litegf.gateware.expressions import delayed
from litegf.gateware.fabric.read_queue import ReadQueue
from litegf.gateware.fabric.stream import Stream
from litegf.gateware.polymul.geometry import Geometry
from litegf.gateware.polymul.operations import MEMORY_BITS, Memory
from litegf.gateware.polymul.store import UNIT_LATENCY, lane_enables, narrow_signature


def streams(geometry: Geometry) -> tuple[Stream, Stream]:
    width = geometry.stream_bits
    return (
        Stream("sink", In, width, "The words for `receive`. `first` and `last` are ignored."),
        Stream("source", Out, width, "The words of `send`, as one packet."),
    )


class Mover(wiring.Component):
    """A pulse on `receive` or `send` opens a transfer of the words from `first` to `last`.

    The store's narrow side is its own while `busy` is high.
    """

    def __init__(self, geometry: Geometry) -> None:
        self._geometry = geometry
        sink, source = streams(geometry)
        super().__init__(
            {
                "receive": In(1),
                "send": In(1),
                "stop": In(1),
                "first": In(geometry.stream_address_bits),
                "last": In(geometry.stream_address_bits),
                "wiping": In(1),
                "yields": In(1),  # it must ask for no write in the next cycle
                "sink": In(sink.signature),
                "source": Out(source.signature),
                "store": Out(narrow_signature(geometry)),
                "busy": Out(1),
                "claims": Out(1),  # a cycle ahead of `busy`
                "receiving": Out(1),
                "into_b": Out(1),  # the latest transfer is inwards, and lies within B
                "arrived": Out(geometry.address_bits),  # the multiplier's words below its place
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        store, sink, width = self.store, self.sink, self._geometry.stream_bits
        lane_bits = exact_log2(self._geometry.external_bits // width)
        cursor, before_last = (
            Signal.like(self.first, name=name, reset_less=True) for name in ("cursor", "end")
        )
        receiving, sending, fresh, at_last = self.receiving, Signal(), Signal(), Signal()
        m.submodules.queue = queue = ReadQueue(self.source.signature, UNIT_LATENCY)
        wiring.connect(m, queue.source, wiring.flipped(self.source))
        writes, reads = Signal(), queue.reads
        opens = self.receive | self.send
        position = Cat(Const(0, exact_log2(width)), cursor)
        lane = delayed(m, cursor[:lane_bits], UNIT_LATENCY)
        marks = delayed(m, Cat(fresh, at_last), UNIT_LATENCY)
        m.d.comb += [
            writes.eq(sink.ready & sink.valid),
            reads.eq(sending & queue.has_room),
            queue.payload.eq(Cat(store.r_data.word_select(lane, width), marks)),
            queue.wiping.eq(self.wiping),
            store.r_en.eq(sending),
            store.r_addr.eq(cursor[lane_bits:]),
            store.w_addr.eq(cursor[lane_bits:]),
            store.w_en.eq(lane_enables(cursor[:lane_bits], writes.replicate(width // 8))),
            store.w_data.eq(Mux(receiving, sink.p.data, 0).replicate(1 << lane_bits)),
            self.claims.eq(opens | receiving | sending),
            self.arrived.eq(position[self._geometry.offset_bits :]),
        ]
        m.d.sync += [self.busy.eq(self.claims), sink.ready.eq(receiving & ~self.yields)]
        with m.If(writes | reads):
            m.d.sync += [cursor.eq(cursor + 1), fresh.eq(0), at_last.eq(cursor == before_last)]
        with m.If((writes | reads) & at_last | self.stop):
            m.d.sync += [receiving.eq(0), sink.ready.eq(0), sending.eq(0)]
        with m.If(opens):
            in_b = Cat(end[-MEMORY_BITS:] == Memory.B for end in (self.first, self.last)).all()
            m.d.sync += [
                cursor.eq(self.first),
                before_last.eq(self.last - 1),
                at_last.eq(self.first == self.last),
                fresh.eq(1),
                receiving.eq(self.receive),
                sending.eq(self.send),
                self.into_b.eq(self.receive & in_b),
            ]
        return m
