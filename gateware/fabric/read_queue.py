"""Turns a memory's reads, which can't be held up once they have begun, into a stream."""

from amaranth import Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed

PLACES = 8


class ReadQueue(wiring.Component):
    """A read may begin while it `has_room`, and its `payload` follows `latency` cycles later.

    While `wiping` finds it empty, each cycle overwrites one of its places with `payload`.
    """

    def __init__(self, source: stream.Signature, latency: int) -> None:
        self._latency = latency
        super().__init__(
            {
                "reads": In(1),
                "payload": In(source.members["payload"].shape),
                "wiping": In(1),
                "has_room": Out(1, init=1),
                "empty": Out(1),  # and no read is on its way
                "source": Out(source),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        source, payload = self.source, self.payload.as_value()
        m.submodules.places = places = Memory(shape=len(payload), depth=PLACES, init=[])
        write, read = places.write_port(), places.read_port(domain="comb")
        head, tail = Signal(range(PLACES)), Signal(range(PLACES))
        # Counts as runs of ones, so that each flag is a register.
        promised, stored = Signal(PLACES), Signal(PLACES)
        arrives, leaves = delayed(m, self.reads, self._latency), source.valid & source.ready
        for count, grows in ((promised, self.reads), (stored, arrives)):
            with m.If(grows != leaves):
                m.d.sync += count.eq(Mux(grows, count << 1 | 1, count >> 1))
        scrubs = self.wiping & self.empty
        with m.If(arrives | scrubs):
            m.d.sync += tail.eq(tail + 1)
        with m.If(leaves | scrubs):
            m.d.sync += head.eq(head + 1)
        m.d.comb += [
            self.has_room.eq(~promised[-1]),
            self.empty.eq(~promised[0]),
            write.en.eq(arrives | scrubs),
            write.addr.eq(tail),
            write.data.eq(payload),
            read.addr.eq(head),
            source.valid.eq(stored[0]),
            source.p.eq(read.data),
        ]
        return m
