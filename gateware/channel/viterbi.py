"""The soft decoder of the convolutional code, at a bit a cycle.

    sink ─▶ quantiser ─┬─▶ history ─▶ trellis ─▶ traceback ─▶ outlet ─▶ source
                       └─▶ pairing ─┘

No stage stalls: the history takes words while it has room, and deals bits while the outlet has.
"""

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.channel.history import History
from litegf.gateware.channel.outlet import Outlet
from litegf.gateware.channel.pairing import Pairing
from litegf.gateware.channel.quantiser import QUANTISER_LATENCY, Quantiser
from litegf.gateware.channel.settings import CONVOLUTION, looked_up
from litegf.gateware.channel.streams import BIT_SOURCE, SYMBOL_SINK
from litegf.gateware.channel.traceback import RECEIVED, Traceback
from litegf.gateware.channel.trellis import Trellis
from litegf.gateware.expressions import delayed
from litegf.gateware.late_reset import add_with_late_reset


class Viterbi(wiring.Component):
    """A word with `ends` pushes every bit out, with `last` on the final one, and the decoder then
    starts afresh. Otherwise about 650 bits stay inside until more symbols come.

    `convolution` must stay as it is from a reset on. `locked` says that the bits made sense
    lately, and `steady` with it that they still do. `moving` is high now and then for as long as
    the decoder has work.
    """

    def __init__(self, *, convolution: int = 0, block_bytes: int | None = None) -> None:
        self._framed = block_bytes is not None
        # A rewind of no more than a block can't give a frame twice.
        self._rewind_bits = 8 * (block_bytes or 512)
        super().__init__(
            {
                "convolution": In(CONVOLUTION, init=convolution),
                "locked": In(1),
                "steady": In(1),
                "moving": Out(1),
                "sink": In(SYMBOL_SINK.signature),
                "source": Out(BIT_SOURCE.signature),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sink, ending, stages = self.sink, Signal(), Module()
        stages.submodules.quantiser = quantiser = Quantiser()
        stages.submodules.pairing = pairing = Pairing(framed=self._framed)
        stages.submodules.history = history = History(self._rewind_bits)
        stages.submodules.trellis = trellis = Trellis()
        stages.submodules.traceback = traceback = Traceback()
        restarts = add_with_late_reset(m, "stages", stages, platform)
        m.submodules.outlet = outlet = Outlet(BIT_SOURCE)

        taken = sink.valid & sink.ready
        ends = ending | taken & sink.p.ends
        decoded = traceback.valid & ~restarts
        fills, filler = Signal(QUANTISER_LATENCY), Signal()
        m.d.sync += [
            ending.eq(ends),
            restarts.eq(decoded & traceback.payload.last),
            sink.ready.eq(history.room & ~ends & ~restarts),
            quantiser.valid.eq(taken),
            quantiser.soft.eq(sink.p.data),
            fills.eq(Cat(ending & history.room & ~quantiser.valid, fills)),
            filler.eq(fills[-1]),
            self.moving.eq(
                ending | quantiser.valid | history.valid & ~restarts | self.source.valid
            ),
        ]
        with m.If(restarts):
            m.d.sync += [ending.eq(0), fills.eq(0), filler.eq(0)]

        m.d.comb += [
            pairing.convolution.eq(self.convolution),
            pairing.locked.eq(self.locked),
            pairing.steady.eq(self.steady),
            pairing.step.eq(delayed(m, quantiser.valid, QUANTISER_LATENCY)),
            pairing.symbols.eq(quantiser.symbols),
            history.convolution.eq(self.convolution),
            history.writes.eq(pairing.step | filler),
            history.word.eq(quantiser.symbols),
            history.filler.eq(filler),
            history.jumps.eq(pairing.jumps),
            history.lane.eq(pairing.lane),
            history.wanted.eq(outlet.room),
            trellis.valid.eq(history.valid),
            trellis.symbols.eq(history.symbols),
            traceback.coded.eq(looked_up(m, self.convolution, lambda code: code.is_coded)),
            traceback.step.eq(trellis.step),
            traceback.decisions.eq(trellis.decisions),
            outlet.valid.eq(decoded),
            outlet.payload.eq(traceback.payload),
        ]
        wiring.connect(m, outlet.source, wiring.flipped(self.source))

        # What was received keeps pace with the trellis. A bit is the last if a filler follows it.
        dealt, weighed, filling = Signal(RECEIVED), Signal(RECEIVED), delayed(m, history.filling)
        m.d.sync += [
            dealt.bits.eq(Cat(symbol.bit for symbol in history.symbols)),
            dealt.present.eq(history.present),
        ]
        with m.If(trellis.step):
            m.d.sync += [
                weighed.eq(dealt),
                traceback.received.eq(weighed),
                traceback.received.last.eq(filling),
            ]
        return m
