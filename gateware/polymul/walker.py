"""Turns one step of a job into micro-operations, one a cycle."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed, wire
from litegf.gateware.polymul.datapath import micro_operation
from litegf.gateware.polymul.geometry import ECHOED_LEVELS, STEP_GAP, Geometry
from litegf.gateware.polymul.operations import Memory
from litegf.gateware.polymul.store import MEMORIES

RESULT = 1 << Memory.RESULT


# Karatsuba's steps work from the given bases, on pieces of h = `last` + 1 words; z is x^(h words).
STEP = data.StructLayout(
    {
        "comba": 1,  # adds the product of a piece of A and a piece of B to RESULT
        "pair": 1,  # adds the second piece of each operand to its first
        "divide": 1,  # divides four pieces of RESULT by 1 + z, mod z^4
        "restore": 1,  # multiplies them by 1 + z; may go with `pair`
        "fold": 1,  # adds the bits of RESULT from P up to those from 0 up
        # Writes P bits of the source to the targets, and zeros on to the end of their padding.
        "sweep": 1,
        "source": MEMORIES,
        "targets": MEMORIES,
        "add": 1,  # and adds the P bits that RESULT held
        "from_top": 1,  # and skips the words below that of bit P - 1
        "halved": 1,  # and the padding ends with the second piece
    }
)


def step_signature(geometry: Geometry) -> wiring.Signature:
    """A step is held from `valid` to `finished`, the cycle after its last micro-operation."""
    return wiring.Signature(
        {
            "valid": Out(1),
            "step": Out(STEP),
            "waits": Out(1),  # for its words, so it may not begin yet
            "operand_base": Out(geometry.address_bits),
            "result_base": Out(geometry.address_bits + 1),
            "last": Out(geometry.address_bits),
            # `comba` multiplies its product by 1 + z for bit 0 of this, and by 1 + z^2 for bit 1.
            "echoes": Out(ECHOED_LEVELS),
            "finished": In(1),
        }
    )


class Walker(wiring.Component):
    def __init__(self, geometry: Geometry) -> None:
        super().__init__(
            {
                "order": In(step_signature(geometry)),
                "top_word": In(geometry.address_bits),  # holds bit P - 1
                "op": Out(micro_operation(geometry)),
                "resting": Out(1),  # in the gap after a step, short of its last cycle
                "starved": Out(1),  # the cycle before was lost to `waits`
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        order, op, last, top = self.order, self.op, self.order.last, self.top_word
        step = Signal(STEP)  # all zeros between steps
        working, rest = Signal(), Signal(STEP_GAP - 1)  # the latter counts in a run of ones
        # i counts through the first factor, j through the second, and k through the output.
        i, j, k = Signal.like(op.a), Signal.like(last), Signal.like(op.c)
        phase = Signal(2)
        next_column = Signal.like(k, reset_less=True)
        next_piece = wire(m, (Cat(1, k) + Cat(1, last))[1:])  # k + h, in one adder
        column_starts, flushing, flushed, finishing = (Signal() for _ in range(4))
        # Every comparison is made a cycle ahead, into one of these.
        at_last, column_ends, one_term = Signal(), Signal(), Signal()
        at_top, at_end, within_p = Signal(), Signal(), Signal()
        before_last = delayed(m, (last - 1)[: len(last)])
        nears_last = wire(m, i[: len(last)] == before_last)
        m.d.comb += self.resting.eq(rest[0])

        def to_next_column() -> None:
            m.d.sync += [k.eq(next_column), next_column.eq(next_column + 1)]
            m.d.sync += at_top.eq(next_column == top)

        m.d.comb += [
            op.a.eq(order.operand_base + Mux(step.comba | step.fold, i, k)),
            op.b.eq(order.operand_base + Mux(step.comba, j, k)),
            op.c.eq(order.result_base + k),
        ]

        with m.If(step.comba):
            # Each column runs with i rising and j falling, and ends on the mirror of its start.
            # Its echoes are written while the next is summed, which can't end until they are done.
            echoing, last_write = phase != 0, phase == order.echoes
            waits = wire(m, column_ends & echoing)
            m.d.comb += [
                op.source.eq(1 << Memory.A),
                op.use_b.eq(1),
                op.multiply.eq(~flushing & ~waits),
                op.carry.eq(column_starts & ~waits),
                op.keep.eq(~op.carry),
                op.again.eq(echoing),
                op.lag.eq(echoing),
                op.add.eq(column_ends | echoing),
                op.targets.eq(Mux(op.add & ((phase & ~order.echoes) == 0), RESULT, 0)),
                finishing.eq(last_write & Mux(echoing, flushed, flushing)),
            ]
            with m.If(~column_ends):
                m.d.sync += [i.eq(i + 1), j.eq(j - 1), column_starts.eq(0)]
                m.d.sync += [at_last.eq(nears_last), column_ends.eq(nears_last | (j == 1))]
            with m.Elif(~echoing):
                one_term_follows = wire(m, at_last & (j == before_last))
                m.d.sync += [
                    i.eq(Mux(at_last, j + 1, 0)),
                    j.eq(Mux(at_last, i, i + 1)),
                    column_starts.eq(1),
                    at_last.eq(one_term_follows),
                    one_term.eq(one_term_follows),
                    column_ends.eq(one_term_follows | one_term | flushing),
                    flushing.eq(one_term | flushing),
                    flushed.eq(flushing),
                ]
            with m.If(op.add & last_write):
                m.d.sync += phase.eq(0)
                to_next_column()
            with m.Elif(op.add):
                m.d.sync += [phase.eq(phase + 1), k.eq(next_piece)]

        with m.If(step.pair | step.divide | step.restore):
            # Visits word i of each piece in turn.
            on_result = step.divide | step.restore
            last_piece = phase[0] & (phase[1] | ~on_result)
            m.d.comb += [
                op.source.eq(1 << Memory.A),
                op.use_b.eq(1),
                op.pair.eq(step.pair & (phase == 1)),
                op.add.eq(on_result),
                op.again.eq(step.divide & (phase != 0)),
                op.lag.eq(step.restore & (phase != 0)),
                op.targets.eq(Mux(on_result, RESULT, 0)),
                finishing.eq(last_piece & at_last),
            ]
            with m.If(last_piece):
                m.d.sync += [phase.eq(0), i.eq(i + 1), at_last.eq(nears_last)]
                to_next_column()
            with m.Else():
                m.d.sync += [phase.eq(phase + 1), k.eq(next_piece)]

        with m.If(step.fold):
            # RESULT has one read port, so a high word and a low word take turns: `add` reads an odd
            # number of cycles after the source. The first high word only fills the accumulator.
            m.d.sync += phase[0].eq(~phase[0])
            with m.If(~phase[0]):
                m.d.comb += [op.source.eq(RESULT), op.align.eq(1)]
                m.d.comb += [op.multiply.eq(1), op.carry.eq(1)]
                m.d.sync += i.eq(i + 1)
                with m.If(phase[1]):
                    m.d.comb += [op.add.eq(1), op.targets.eq(RESULT), finishing.eq(at_top)]
            with m.Else():
                m.d.comb += op.keep.eq(1)
                m.d.sync += phase[1].eq(1)
                to_next_column()

        with m.If(step.sweep):
            # Its first cycle only fills the comparisons.
            end = Mux(step.targets[Memory.RESULT] | step.halved, Cat(1, last), last)
            m.d.comb += [
                op.source.eq(step.source),
                op.multiply.eq(within_p),
                op.add.eq(step.add & within_p),
                op.trim.eq(at_top),
                op.targets.eq(Mux(phase[0], step.targets, 0)),
                finishing.eq(at_end),
            ]
            m.d.sync += [phase[0].eq(1), within_p.eq(~phase[0] | within_p & ~at_top)]
            m.d.sync += at_end.eq(next_column == end)
            to_next_column()

        with m.If(~working):
            upcoming = order.step
            m.d.sync += [
                i.eq(Mux(upcoming.fold, top, 0)),
                j.eq(0),
                k.eq(0),
                next_column.eq(Mux(upcoming.from_top, top, ~upcoming.sweep & ~upcoming.fold)),
                column_ends.eq(1),
                Cat(at_last, one_term).eq((last == 0).replicate(2)),
                Cat(phase, column_starts, flushing, flushed, at_top, at_end, within_p).eq(0),
            ]
        asked = wire(m, ~working & ~self.resting & order.valid)
        m.d.sync += [rest.eq(rest >> 1), self.starved.eq(asked & order.waits)]
        with m.If(asked & ~order.waits):
            m.d.sync += [step.eq(order.step), working.eq(1)]
        m.d.sync += order.finished.eq(finishing)
        with m.If(finishing):
            m.d.sync += [step.eq(0), working.eq(0), rest.eq(-1)]
        return m
