"""The datapath between its streams and its port.

    sink ──┐              ┌─▶ cipher ─┐                       ┌──▶ source
           ├─▶ a word ──▶ │ sequencer ├─▶ a word ─▶ (hold) ──▶┤
    put ───┘              └─▶ GHASH ──┘                       └──▶ get

A word passes in two cycles. The cipher runs ahead of the text and GHASH behind it, so a block takes
only as long as its rounds. No unit's pace depends on a key or on data.

Firmware mixes both ways in one packet: sizes by the port, and long parts by DMA. So each word of
text is answered where it came from, and the tag and the verdict where the command came from.
"""

from amaranth import Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import stream, wiring

from litegf.gateware.aesgcm.datapath import Datapath
from litegf.gateware.aesgcm.hold import Hold
from litegf.gateware.aesgcm.operations import CLEAR, GET, HAS_KEY, PUT
from litegf.gateware.aesgcm.packets import WIDE_STREAMS
from litegf.gateware.core import Core
from litegf.gateware.fabric.frontend import CheckingFrontend
from litegf.gateware.fabric.port import Status


class Aead(wiring.Component):
    def __init__(self, core: Core, datapath: Datapath, *, hold: int, patience: int) -> None:
        self._core, self._datapath, self._patience = core, datapath, patience
        self._hold = Hold(hold) if hold else None
        super().__init__(core.signature)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        front, datapath = CheckingFrontend(m, self, self._core), self._datapath
        clear = front.serves(CLEAR)
        m.submodules.datapath = datapath
        m.d.comb += datapath.clear.eq(clear)
        for name in (each.name for each in self._core.streams if each in WIDE_STREAMS):
            wiring.connect(m, wiring.flipped(getattr(self, name)), getattr(datapath, name))
        results = datapath.source
        idle = datapath.idle & ~datapath.sink.valid & ~results.valid
        if self._hold:
            m.submodules.hold = ResetInserter(clear)(self._hold)
            wiring.connect(m, datapath.source, self._hold.sink)
            results, idle = self._hold.source, idle & self._hold.idle

        putting, getting, waited = Signal(), Signal(), Signal(range(self._patience + 1))
        m.d.comb += front.defer.eq(front.serves(PUT, GET))
        with m.If(front.checks(PUT)):
            m.d.sync += putting.eq(1)
        with m.If(front.checks(GET)):
            m.d.sync += getting.eq(1)
        served = self._let_in(m, putting, front.operand, clear) | self._let_out(
            m, getting, results, clear
        )
        m.d.sync += waited.eq(Mux(putting | getting, waited + 1, 0))
        with m.If(served | waited[-1]):
            m.d.comb += front.finish.eq(1)
            m.d.sync += [putting.eq(0), getting.eq(0), waited.eq(0)]
        with m.If(~served & waited[-1] & putting):
            front.refuse(Status.COLLISION)
        with m.If(~served & waited[-1] & getting):
            front.refuse(Status.SEQUENCE)
        with m.If(getting & served):
            front.respond(results.p.data)
        with m.If(front.serves(HAS_KEY)):
            front.respond(datapath.has_key)

        m.d.sync += [front.busy.eq(~idle), self.done.eq(front.busy & idle)]
        return m

    def _let_in(self, m: Module, putting: Value, word: Value, clear: Value) -> Value:
        """The stream comes first, so `put` can't overtake words that are still on their way."""
        sink, into = self.sink, self._datapath.sink
        m.d.comb += sink.ready.eq(~into.valid | into.ready)
        with m.If(sink.ready):
            m.d.sync += [
                into.valid.eq(sink.valid | putting),
                into.p.data.eq(Mux(sink.valid, sink.p.data, word)),
                into.p.last.eq(sink.valid & sink.p.last),
                into.p.by_port.eq(~sink.valid),
            ]
        with m.If(clear | sink.ready & ~sink.valid & ~putting):
            m.d.sync += [into.valid.eq(0), into.p.data.eq(0)]
        return putting & sink.ready & ~sink.valid

    def _let_out(self, m: Module, getting: Value, results: stream.Interface, clear: Value) -> Value:
        source, by_port, inside = self.source, results.p.by_port, Signal()
        m.d.comb += [
            source.valid.eq(results.valid & ~by_port),
            *(source.p[name].eq(results.p[name]) for name in ("data", "keep", "failed", "last")),
            source.p.first.eq(~inside),
            results.ready.eq(Mux(by_port, getting, source.ready)),
        ]
        with m.If(source.valid & source.ready):
            m.d.sync += inside.eq(1)
        with m.If(clear | results.valid & results.ready & results.p.last):
            m.d.sync += inside.eq(0)
        return getting & results.valid & by_port
