"""Joins the engine to one sink and one source, of all that are attached."""

from amaranth import Cat, DomainRenamer, Module, ResetInserter, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed
from litegf.gateware.fabric.adapters.wishbone import WORD_BYTES
from litegf.gateware.fabric.dma.control import Control
from litegf.gateware.fabric.dma.layout import Layout, report_field, sideband_fields, symbol_bytes
from litegf.gateware.fabric.dma.outposts import PACE, SINKS, SinkOutpost, SourceOutpost, may_be_last
from litegf.gateware.fabric.dma.registers import Register
from litegf.gateware.fabric.stream import Stream

SYMBOL_BYTES = range(WORD_BYTES + 1)


class Switch(wiring.Component):
    """It follows `sink` and `source` a cycle later, so that no handshake waits for a decoder."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        number = range(len(layout.streams) + 1)
        super().__init__(
            {
                "sink": In(number),
                "source": In(number),
                "sent": In(layout.symbols(In)),
                "received": Out(layout.symbols(Out)),
                "pace": In(PACE),
                "sink_bytes": Out(SYMBOL_BYTES, init=layout.widest(In)),
                "source_bytes": Out(SYMBOL_BYTES, init=layout.widest(Out)),
                **({"wiping": In(1), "outposts": Out(SINKS)} if layout.spread else {}),
                **layout.stream_members,
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sent, received, pace = self.sent, self.received, self.pace
        spread = self._layout.spread
        for number, each in self._layout.numbered(In).items():
            sink = self._sink_outpost(m, each) if spread else getattr(self, each.name)
            m.d.comb += [
                sink.p.data.eq(sent.p.data),
                Cat(sink.p[name] for name in sideband_fields(each)).eq(sent.p.sideband),
                sink.p.first.eq(sent.p.first),
                sink.p.last.eq(sent.p.last),
            ]
            with m.If(_chosen(m, self.sink, number, self.sink_bytes, each)):
                m.d.comb += [sink.valid.eq(sent.valid), sent.ready.eq(sink.ready)]
        if spread:
            sinks = [getattr(self, each.name) for each in self._layout.numbered(In).values()]
            given = Cat(delayed(m, each.valid & each.ready) for each in sinks)
            m.d.sync += [
                self.outposts.hold.eq(Cat(sent.valid, *(each.valid for each in sinks)).any()),
                self.outposts.gave.eq(given.any()),
            ]
        offers = []
        for index, (number, each) in enumerate(self._layout.numbered(Out).items()):
            source = getattr(self, each.name)
            chosen = _chosen(m, self.source, number, self.source_bytes, each)
            if spread:
                source = self._source_outpost(m, each, chosen)
            # The first source's payload is the default, so that a lone source costs no logic.
            with m.If(chosen | (index == 0)):
                m.d.comb += [
                    received.p.data.eq(source.p.data),
                    received.p.sideband.eq(Cat(source.p[name] for name in sideband_fields(each))),
                    received.p.report.eq(source.p[report_field(each)]),
                ]
            if spread:
                offers.append(source.valid)
            elif self._layout.in_step:
                # The cores lie far apart, so each `ready` is a register that follows its own core.
                taken = source.valid & source.ready
                stops = may_be_last(source, each, pace)
                m.d.sync += source.ready.eq(chosen & pace.has_room & ~(taken & stops))
                offers.append(taken)
            else:
                m.d.comb += source.ready.eq(chosen & received.ready)
                offers.append(chosen & source.valid)
        m.d.comb += received.valid.eq(Cat(offers).any())
        return m

    def _sink_outpost(self, m: Module, each: Stream) -> stream.Interface:
        outpost = SinkOutpost(each)
        m.submodules[f"{each.name}_outpost"] = ResetInserter(delayed(m, self.wiping))(outpost)
        wiring.connect(m, outpost.source, wiring.flipped(getattr(self, each.name)))
        return outpost.sink

    def _source_outpost(self, m: Module, each: Stream, chosen: Value) -> stream.Interface:
        m.submodules[f"{each.name}_outpost"] = outpost = SourceOutpost(each)
        wiring.connect(m, wiring.flipped(getattr(self, each.name)), outpost.sink)
        m.d.comb += [outpost.chosen.eq(chosen), outpost.pace.eq(self.pace)]
        return outpost.source


def _chosen(m: Module, choice: Value, number: int, size: Signal, stream: Stream) -> Signal:
    chosen = Signal(name=f"{stream.name}_chosen")
    m.d.sync += chosen.eq(choice == number)
    with m.If(choice == number):
        m.d.sync += size.eq(symbol_bytes(stream))
    return chosen


def add_control_and_switch(
    m: Module, outside: wiring.Component, layout: Layout
) -> tuple[Control, Switch]:
    """Connects them to `outside`, which has the layout's signature."""
    m.submodules.control = control = Control()
    switch = Switch(layout)
    m.submodules.switch = DomainRenamer(layout.stream_domain)(switch)
    wiring.connect(m, wiring.flipped(outside.control), control.bus)
    for name in layout.stream_members:
        wiring.connect(m, wiring.flipped(getattr(outside, name)), getattr(switch, name))
    control.keep(m, Register.SINK, switch.sink)
    control.keep(m, Register.SOURCE, switch.source)
    return control, switch
