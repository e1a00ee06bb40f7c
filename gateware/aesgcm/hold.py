"""Keeps plaintext back until its verdict is known."""

from amaranth import Module, Mux, Signal
from amaranth.lib import data, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litegf.gateware.aesgcm.datapath import WORDS_OUT
from litegf.gateware.aesgcm.packets import WORD_BYTES
from litegf.gateware.fabric.port import WORD_BITS


class Hold(wiring.Component):
    """Unproven words wait in a ring. Any other word waits in `ahead` until the words that came
    before it have left the ring: to `source`, or to nowhere if it is a verdict of failure.

    One message leaves while the next one comes. Each word is erased as it leaves, and the whole
    ring after a reset.
    """

    def __init__(self, size: int) -> None:
        self._words = size // WORD_BYTES
        super().__init__({"sink": In(WORDS_OUT), "source": Out(WORDS_OUT), "idle": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sink, source = self.sink, self.source
        entry = data.StructLayout({"data": WORD_BITS, "keep": WORD_BYTES})
        m.submodules.ring = ring = Memory(
            shape=entry, depth=self._words, init=[], attrs={"no_rw_check": 1}
        )
        write, read = ring.write_port(), ring.read_port()
        # A bit more than an address tells a full ring from an empty one.
        head, judged, tail = (Signal(exact_log2(self._words) + 1) for _ in range(3))
        ahead, waiting, wiping = Signal.like(sink.p), Signal(), Signal(init=1)
        fetched, erases, stores = Signal(), Signal(), Signal()

        # Words come at most in every other cycle, so this is never late.
        full = Signal()
        m.d.sync += full.eq((head ^ tail) == self._words)
        m.d.comb += [
            erases.eq(wiping | fetched & (ahead.failed | source.ready)),
            sink.ready.eq(Mux(sink.p.unproven, ~full & ~erases, ~waiting)),
            stores.eq(sink.valid & sink.ready & sink.p.unproven),
            write.en.eq(erases | stores),
            write.addr.eq(Mux(erases, head, tail)),
            read.addr.eq(head),
            self.idle.eq(~waiting),
        ]
        with m.If(stores):
            m.d.comb += [write.data.data.eq(sink.p.data), write.data.keep.eq(sink.p.keep)]
            m.d.sync += tail.eq(tail + 1)
        with m.If(sink.valid & ~sink.p.unproven & ~waiting):
            m.d.sync += [ahead.eq(sink.p), waiting.eq(1), judged.eq(tail)]

        # The words before `ahead` have left. It is a register, as `source.valid` has far to go.
        emptied, at_last = Signal(), Signal()
        m.d.sync += [
            at_last.eq((head + 1)[: len(head)] == judged),
            emptied.eq(Mux(waiting, emptied | erases & at_last, wiping | (head == tail))),
            fetched.eq(waiting & ~emptied & ~erases),
        ]
        with m.If(erases):
            m.d.sync += head.eq(head + 1)
        with m.If(wiping & head[:-1].all()):
            m.d.sync += [wiping.eq(0), head.eq(0)]

        m.d.comb += source.p.by_port.eq(ahead.by_port)
        with m.If(fetched & ~ahead.failed):
            m.d.comb += [
                source.valid.eq(1),
                source.p.data.eq(read.data.data),
                source.p.keep.eq(read.data.keep),
            ]
        with m.Else():
            m.d.comb += [source.valid.eq(waiting & emptied), source.p.eq(ahead)]
        with m.If(waiting & emptied & source.ready):
            m.d.sync += waiting.eq(0)
        return m
