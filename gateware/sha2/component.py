"""The datapath behind the command port and the stream, which move 32 bits at a time.

    request ─▶ Frontend ─┬─▶ Datapath ─▶ Frontend ─▶ response
                  sink ──┘

Every operation takes the same cycles:

    0      The request is taken.
    1      It is served. A word of the stream does the same work, in any cycle but a 2.
    2      The response is offered. If that completed a word of the hash, the datapath is told.
    3      The datapath makes a step, and the next request may be taken.

A block's first 16 rounds are made as its words come. The other rounds and the eight turns that add
the chaining value follow by themselves, and no request or word is taken meanwhile.
"""

from amaranth import C, Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring

from litegf.gateware.core import Core
from litegf.gateware.expressions import delayed, wire
from litegf.gateware.fabric.frontend import Frontend
from litegf.gateware.fabric.port import WORD_BITS, Status
from litegf.gateware.sha2.datapath import Datapath
from litegf.gateware.sha2.fips180 import STATE_WORDS, WIDE_ROUNDS
from litegf.gateware.sha2.operations import ABSORB, LOAD, READ, START, TAKE


def _bytes_reversed(word: Value) -> Value:
    """The port is little-endian, and SHA-2 big-endian."""
    return Cat(word.word_select(i, 8) for i in reversed(range(WORD_BITS // 8)))


class Hasher(wiring.Component):
    def __init__(self, core: Core, *, sha512: bool) -> None:
        self._core = core
        self._sha512 = sha512
        super().__init__(core.signature)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.path = path = Datapath(WORD_BITS << self._sha512)
        front, sink = Frontend(m, self, self._core), self.sink

        clear = Signal(init=1)  # so that the reset itself needs no wire to every word
        started, wide, taking, running = Signal(), Signal(), Signal(), Signal()
        in_state, in_block = Signal(), Signal()  # some of its words have moved, but not all
        steps = Signal(range(WIDE_ROUNDS + STATE_WORDS))  # through the state, or the block
        waits = Signal()  # the next move is the first of a wide step's two
        # The operand is looked at as the request is taken.
        offered = self.port.request.p.a
        is_256 = delayed(m, offered == 256)
        is_512 = delayed(m, offered == 512) if self._sha512 else C(0, 1)

        busy = wire(m, taking | running)
        starts = wire(m, front.serves(START) & (is_256 | is_512))
        blocked = wire(m, busy | path.step)  # a stream may end as a request is taken
        may_turn = wire(m, started & ~blocked & ~in_block)
        may_absorb = wire(m, started & ~blocked & ~in_state)
        taken = wire(m, sink.valid & sink.ready)
        turns = wire(m, front.serves(LOAD, READ) & may_turn)
        absorbs = wire(m, taken | front.serves(ABSORB) & may_absorb)
        moves = wire(m, turns | absorbs | running & ~path.step)
        next_step = wire(m, moves & ~waits)
        chains = wire(m, steps[6] & (steps[4] | ~wide))  # the rounds are over
        eighth = wire(m, steps[:3].all() & ~waits)
        ends = wire(m, chains & eighth & ~path.step)
        next_running = wire(m, running & ~ends | absorbs & eighth & steps[3])
        next_taking = wire(m, front.serves(TAKE) & may_absorb | taking & ~(taken & sink.p.last))
        m.d.sync += [
            clear.eq(starts),
            running.eq(next_running),
            taking.eq(next_taking),
            sink.ready.eq(next_taking & ~running & ~next_step),
            path.step.eq(next_step),
            path.is_round.eq(~chains & (busy | ~front.serves(LOAD, READ))),
            path.round.eq(steps),
            path.expands.eq(running & ~chains),
            path.chains.eq(chains),
        ]
        with m.If(moves):
            m.d.sync += [waits.eq(wide & ~waits), steps.eq(steps + ~waits)]
        with m.If(turns):
            m.d.sync += in_state.eq(~eighth)
        with m.If(absorbs):
            m.d.sync += in_block.eq(1)
        with m.If(eighth & turns | ends):
            m.d.sync += [steps.eq(0), in_block.eq(0)]
        with m.If(starts):
            m.d.sync += [started.eq(1), wide.eq(is_512), waits.eq(is_512), steps.eq(0)]
            m.d.sync += [each.eq(0) for each in (taking, running, sink.ready, in_state, in_block)]

        m.d.comb += [
            path.clear.eq(clear),
            path.wide.eq(wide),
            front.busy.eq(busy),
            front.stall.eq(running | path.step | clear),
            self.done.eq(delayed(m, busy) & ~busy),
        ]
        with m.If(front.serves(START) & ~starts):
            front.refuse(Status.ARGUMENT)
        with m.If(front.serves(LOAD, READ, ABSORB, TAKE) & blocked):
            front.refuse(Status.COLLISION)
        with m.Elif(
            front.serves(LOAD, READ) & ~may_turn | front.serves(ABSORB, TAKE) & ~may_absorb
        ):
            front.refuse(Status.SEQUENCE)
        with m.If(front.serves(READ) & may_turn):
            half = Mux(wide & ~waits, path.shown[:WORD_BITS], path.shown[-WORD_BITS:])
            front.respond(_bytes_reversed(half))

        arrived = Signal(WORD_BITS, reset_less=True)
        m.d.sync += arrived.eq(_bytes_reversed(Mux(taking, sink.p.data, front.operand)))
        with m.If(front.serves(READ) & ~taking):
            m.d.sync += arrived.eq(0)
        self._assemble(m, path, arrived, delayed(m, moves & (waits | ~wide)))
        return m

    def _assemble(self, m: Module, path: Datapath, arrived: Value, is_high: Value) -> None:
        """Makes the datapath's word of those that arrive."""
        high = Signal(WORD_BITS, reset_less=True)
        with m.If(is_high):
            m.d.sync += high.eq(arrived)
        with m.If(path.clear):
            m.d.sync += high.eq(0)
        low = [delayed(m, arrived)] if self._sha512 else []
        m.d.comb += path.word.eq(Cat(*low, high))
