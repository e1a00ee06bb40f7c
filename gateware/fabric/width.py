"""Converters between a stream of symbols and one that has several side by side, the first lowest.

A field that is as wide in both streams belongs to a whole transfer; any other has a part for each
lane. The wide stream's `spare` counts the highest lanes that hold no symbol.
"""

from amaranth import Cat, Const, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.fabric.stream import Stream


class Gather(wiring.Component):
    """Takes a symbol a cycle. A transfer ends early at `last`, and with each `row` of symbols.

    A `first` drops what was gathered, so a packet that was broken off doesn't shift the next.
    """

    def __init__(self, narrow: Stream, wide: Stream, row: int) -> None:
        self._fields, self._lanes, self._row = narrow.fields, wide.width // narrow.width, row
        super().__init__({"sink": In(narrow.signature), "source": Out(wide.signature)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sink, source, lanes = self.sink, self.source, self._lanes
        expected, place = Signal(self._row, init=1), Signal(self._row)  # a bit for each symbol
        m.d.comb += [
            sink.ready.eq(~source.valid | source.ready),
            place.eq(Mux(sink.p.first, 1, expected)),
        ]
        with m.If(source.ready):
            m.d.sync += source.valid.eq(0)
        with m.If(sink.valid & sink.ready):
            m.d.sync += [
                expected.eq(Mux(sink.p.last, 1, place.rotate_left(1))),
                source.valid.eq(sink.p.last | place[-1] | place[lanes - 1 :: lanes].any()),
            ]
            with m.If(place[::lanes].any()):
                m.d.sync += [source.p.eq(0), source.p.first.eq(sink.p.first)]
            m.d.sync += source.p.last.eq(sink.p.last)
            for lane in range(min(lanes, self._row)):
                with m.If(place[lane::lanes].any()):
                    m.d.sync += source.p.spare.eq(lanes - 1 - lane)
                    for name, bits in self._fields.items():
                        part = 0 if len(source.p[name]) == bits else lane
                        m.d.sync += source.p[name].word_select(part, bits).eq(sink.p[name])
        return m


class Scatter(wiring.Component):
    """Gives a symbol a cycle, and leaves out the spare lanes."""

    def __init__(self, wide: Stream, narrow: Stream) -> None:
        self._fields, self._lanes = narrow.fields, wide.width // narrow.width
        super().__init__({"sink": In(wide.signature), "source": Out(narrow.signature)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sink, source, lanes = self.sink, self.source, self._lanes
        held, final = Signal(sink.p.shape()), Signal()
        m.d.comb += [
            sink.ready.eq(~source.valid | source.ready & final),
            *(source.p[name].eq(held[name]) for name in (*self._fields, "first")),
            source.p.last.eq(held.last & final),
        ]
        with m.If(sink.ready):
            m.d.sync += [
                source.valid.eq(sink.valid),
                held.eq(sink.p),
                final.eq(sink.p.spare >= lanes - 1),
            ]
        with m.Elif(source.ready):
            m.d.sync += [
                held.first.eq(0),
                held.spare.eq(held.spare + 1),
                final.eq(held.spare == lanes - 2),
            ]
            for name, bits in self._fields.items():
                if len(held[name]) > bits:
                    m.d.sync += held[name].eq(Cat(held[name][bits:], Const(0, bits)))
        return m
