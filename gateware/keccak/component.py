"""The state behind the command port and the streams, which move half a lane at a time.

    request ─▶ Frontend ─▶ feed ─▶ State ─▶ head ─▶ Frontend ─▶ response

Every operation takes the same cycles at the port:

    0      The request is taken.
    1      It is served. `absorb` puts its word in one half of `feed`, and `squeeze` picks one half
           of the lane at the head of the state.
    2      The response is offered. After a lane's second word, a pass begins: it adds `feed` to
           that lane, and brings the next lane to the head.

A pass takes one cycle, or four in the folded core. After a block's last lane, the passes run on
through the other lanes and the 24 rounds, as `state.py` tells. No request is taken during a pass.

After `take` or `give`, a stream's word does the work of cycle 1 in any cycle without a pass.
"""

from amaranth import Module, Mux, ResetInserter, Signal
from amaranth.lib import wiring

from litegf.gateware.core import Core
from litegf.gateware.expressions import delayed, wire
from litegf.gateware.fabric.frontend import Frontend
from litegf.gateware.fabric.port import WORD_BITS, Status
from litegf.gateware.keccak.fips202 import LANE_BITS, LANES
from litegf.gateware.keccak.operations import ABSORB, GIVE, PAD, SQUEEZE, START, TAKE
from litegf.gateware.keccak.state import State


class Sponge(wiring.Component):
    def __init__(self, core: Core, width: int) -> None:
        self._core = core
        self._width = width
        super().__init__(core.signature)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        clear = Signal(init=1)  # so that the reset itself needs no wire to every lane
        state = State(self._width)
        m.submodules.state = ResetInserter(clear)(state)
        front = Frontend(m, self, self._core)
        sink, source = self.sink, self.source

        started, taking, giving = Signal(), Signal(), Signal()
        upper = Signal()  # the position is in the lane's upper word
        feed = Signal(LANE_BITS)
        words_left = Signal(WORD_BITS, reset_less=True)  # of a `take` or a `give`
        # The operand is looked at as the request is taken.
        offered = self.port.request.p.a
        is_rate = delayed(m, offered.matches(*range(1, LANES + 1)))
        none, one = (delayed(m, offered == count) for count in (0, 1))
        if self._width == LANE_BITS:
            # ABC gives every path the time of the slowest. Were that the round, it would spend a
            # thousand LUTs on faster pins, and save no level. This comparison is a little slower.
            one = front.operand == 1
        streaming = wire(m, taking | giving)
        # A stream's last word may set the state moving as a request is taken.
        free = wire(m, started & ~streaming & ~state.busy)
        taken = wire(m, sink.valid & sink.ready)
        passes = wire(m, taken | source.valid & source.ready)
        m.d.sync += clear.eq(0)
        m.d.comb += [
            state.feed.eq(feed),
            state.clear.eq(clear),
            front.busy.eq(state.busy | streaming),
            front.stall.eq(state.busy),
            sink.ready.eq(taking & ~state.busy),
            source.valid.eq(giving & ~state.busy),
            source.p.data.eq(state.head.word_select(upper, WORD_BITS)),
            self.done.eq(state.done & ~streaming),
        ]

        with m.If(passes | free & front.serves(ABSORB, SQUEEZE)):
            m.d.comb += state.advance.eq(upper)
            m.d.sync += upper.eq(~upper)
        with m.If(free & front.serves(PAD)):
            m.d.comb += [state.advance.eq(1), state.pads.eq(1)]
            m.d.sync += upper.eq(0)
        with m.If(passes):
            m.d.sync += [words_left.eq(words_left - 1), source.p.first.eq(0)]
            m.d.sync += source.p.last.eq(words_left == 2)
            with m.If(source.p.last):
                m.d.sync += [taking.eq(0), giving.eq(0)]
        with m.If(free & front.serves(TAKE, GIVE)):
            m.d.sync += [words_left.eq(front.operand), source.p.first.eq(1), source.p.last.eq(one)]
            with m.If(~none):
                m.d.sync += [taking.eq(front.serves(TAKE)), giving.eq(front.serves(GIVE))]

        with m.If(front.serves(ABSORB, SQUEEZE, TAKE, GIVE, PAD)):
            with m.If(~started):
                front.refuse(Status.SEQUENCE)
            with m.Elif(~free):
                front.refuse(Status.COLLISION)
            with m.Elif(front.serves(SQUEEZE)):
                front.respond(source.p.data)
        with m.If(front.serves(START)):
            with m.If(is_rate):
                m.d.sync += [clear.eq(1), started.eq(1), upper.eq(0), taking.eq(0), giving.eq(0)]
                m.d.sync += state.last_lane.eq(front.operand - 1)
            with m.Else():
                front.refuse(Status.ARGUMENT)

        with m.If(clear):
            m.d.sync += feed.eq(0)
        with m.Elif(state.busy):
            m.d.sync += feed.eq(feed.shift_right(self._width))
        with m.Elif(taken | free & front.serves(ABSORB, PAD)):
            word = Mux(taking, sink.p.data, front.operand)
            m.d.sync += feed.word_select(upper, WORD_BITS).eq(word)
        return m
