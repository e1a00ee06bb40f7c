"""What every systematic encoder is: a division of the data by the generator polynomial."""

from collections.abc import Sequence

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import stream

from litegf.gateware.catalogue.codes import Code
from litegf.gateware.fec.framing import Framer, count, join
from litegf.gateware.fec.streams import Row, Unit, encoder_streams
from litegf.gateware.linear import Map, map_each


class Divider(Unit):
    """Passes the data on, and then gives the remainder as the parity.

    The remainder is a shift register with feedback, and `depth` words take turns in it. `taps` say
    what the symbol that leaves it adds to each that stays, lowest first. `blank` is the symbol that
    stands for 0. Shifting the parity out clears the register.

    A symbol leaves `latency` cycles after it came. The source never pauses, so a block takes as
    many cycles as it has symbols with its parity; the sink waits while the parity leaves.
    """

    latency = 2

    def __init__(
        self, code: Code, taps: Sequence[Map], *, depth: int = 1, lanes: int = 1, blank: int = 0
    ) -> None:
        self._code, self._taps, self._blank, self._row = code, taps, blank, Row(depth, lanes)
        self._depth = self._row.transfers  # of each lane
        super().__init__(encoder_streams(code, lanes))

    def _malformed(self, m: Module, framed: stream.Interface) -> Value:
        if self._row.lanes > 1:
            return framed.p.malformed | self._row.is_cut(framed.p.spare)
        return framed.p.malformed

    def elaborate(self, platform: object) -> Module:
        m = Module()
        taps, bits, source, lanes = self._taps, len(self.sink.p.data), self.source, self._row.lanes
        fields = encoder_streams(self._code, lanes)[0].fields
        framer = Framer(fields, self._code.data_symbols, depth=self._depth)
        m.submodules.framer = framer
        join(m, self.sink, framer.sink)
        framed = framer.source

        empty = sum(self._blank << i * bits for i in range(len(taps)))
        remainders = [
            Signal(bits * len(taps), name=f"remainder{i}", init=empty) for i in range(self._depth)
        ]
        oldest = remainders[-1]

        in_parity, given = Signal(), Signal(range(len(taps) * self._depth))
        advance, step, feedback = ~source.valid | source.ready, Signal(), Signal(bits)
        ends = in_parity & (given == len(taps) * self._depth - 1)
        m.d.comb += [
            self.fills.eq(framer.fills),
            framed.ready.eq(advance & ~in_parity),
            step.eq(advance & (framed.valid | in_parity)),
            feedback.eq(Mux(in_parity, 0, framed.p.data ^ oldest[-bits:])),
        ]
        count(m, given, step=step, clear=~in_parity)

        opens, malformed = Signal(init=1), self._malformed(m, framed)
        with m.If(advance):
            m.d.sync += source.valid.eq(step)
        with m.If(step):
            shifted = Cat(Const(self._blank, bits), oldest[:-bits])
            of_each_lane = [tap for tap in taps for _ in range(lanes)]
            m.d.sync += [
                remainders[0].eq(shifted ^ map_each(of_each_lane, feedback.replicate(len(taps)))),
                Cat(remainders[1:]).eq(Cat(remainders[:-1])),
                in_parity.eq(Mux(in_parity, ~ends, framed.p.last)),
                opens.eq(ends),
                source.p.data.eq(Mux(in_parity, oldest[-bits:], framed.p.data)),
                source.p.first.eq(opens),
                source.p.last.eq(ends),
            ]
            with m.If(~in_parity):
                m.d.sync += source.p.malformed.eq(framed.p.last & malformed)
            if lanes > 1:
                self._mark_spare_lanes(m, framed.p.spare, in_parity)
        return m

    def _mark_spare_lanes(self, m: Module, of_data: Value, in_parity: Value) -> None:
        """A row of the parity has the spare lanes of the row before it."""
        padded = Signal(self._depth)  # each of the latest transfers, the oldest highest
        m.d.sync += [
            padded.eq(Cat(Mux(in_parity, padded[-1], of_data.any()), padded)),
            self.source.p.spare.eq(Mux(in_parity, Mux(padded[-1], self._row.spare, 0), of_data)),
        ]
