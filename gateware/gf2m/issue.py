"""The second stage: holds one instruction, and lets its work go when the pipeline allows."""

from typing import TYPE_CHECKING

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed
from litegf.gateware.gf2m import operations as ops
from litegf.gateware.gf2m.instruction import (
    MAX_SETUP_CYCLES,
    PLAN,
    PROGRESS,
    WORK,
    feed_signature,
    instruction_layout,
    issued_signature,
    register_field,
)
from litegf.gateware.gf2m.lookup import per_field
from litegf.gateware.gf2m.responder import RESPONDER
from litegf.gateware.gf2m.schedule import step_layout

if TYPE_CHECKING:
    from litegf.gateware.gf2m.parameters import Gf2m


class Issue(wiring.Component):
    """It takes the decoder's outputs in a cycle with `valid` and `ready`, or else a program's.

    An instruction of several steps is rewritten after each, so that the later stages see only
    simple ones: a step of a product, or one pass through D.
    """

    def __init__(self, core: "Gf2m") -> None:
        self._core, digits = core, core.digits
        super().__init__(
            {
                "valid": In(1),
                "ready": Out(1),
                "plan": In(PLAN),
                "instruction": In(instruction_layout(digits)),
                "operands": In(ops.LOAD_BITS),
                "feed": In(feed_signature(digits)),
                "next_step": In(step_layout(digits)),
                "issued": Out(issued_signature(digits)),
                "occupied": Out(1, init=1),
                "progress": In(PROGRESS),
                "responder": In(RESPONDER),
                "field": In(len(core.fields)),
                "field_changes": In(1),  # the held `select` names another field
                "clearing_ends": In(1),  # this is the last register to clear
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        issued, responder, feed = self.issued, self.responder, self.feed
        held, go = issued.held, issued.go
        # `ready` is on the CPU's stall path, so each of its terms is a few registers. Where the
        # end of an instruction is known a cycle ahead, it comes from `leaving`.
        leaving, takes, paced = Signal(), Signal(), Signal()
        ends = go.answers | go.loads | go.moves & held.final
        m.d.comb += [
            takes.eq(leaving | ends),
            self.ready.eq(takes & ~feed.running),
            feed.advance.eq(leaving),
        ]
        requested = self.valid & ~feed.running
        fed = Signal(WORK)
        m.d.comb += [
            fed.moves.eq(feed.moves & leaving),
            fed.multiplies.eq(feed.multiplies & leaving),
        ]
        work = self._track_work(m, takes, requested, fed)
        self._let_go(m, work, takes, paced)

        with m.If(takes):
            m.d.sync += [
                leaving.eq(~requested & ~(feed.lasts & leaving)),
                self.occupied.eq(requested | feed.running),
            ]
        with m.Elif(go.multiplies):
            m.d.sync += leaving.eq(self.next_step.last & ~held.answer.word)
        with m.Elif(go.swaps):
            m.d.sync += leaving.eq(1)
        with m.Elif(~work.as_value().any() & ~issued.setting_up):
            m.d.sync += leaving.eq(~responder.owes_acknowledgement | responder.is_free)

        m.d.sync += paced.eq(Mux(takes, feed.paced & leaving, paced & work.multiplies))
        if self._core.full_width:
            # A repeated square takes its last result on the way to the register.
            keeps_pace = per_field(m, self.field, [*map(self._core.keeps_pace, self._core.fields)])
            with m.If(delayed(m, go.moves & ~held.final & keeps_pace)):
                m.d.sync += paced.eq(1)

        # The choice of data doesn't wait for `ready`, which is low while an instruction goes on.
        continues = work.multiplies & ~leaving | work.moves & ~held.final
        continues |= issued.setting_up | work.swaps
        advances = takes | issued.setting_up | go.multiplies | go.moves | go.swaps
        arriving = Mux(feed.running, feed.instruction.as_value(), self._from_the_port(m))
        changed = Mux(continues, self._rewritten(m).as_value(), arriving)
        register = Signal(held.shape(), reset_less=True)
        operands = Signal(ops.LOAD_BITS, reset_less=True)
        m.d.sync += [register.eq(issued.upcoming), issued.second_copy.eq(go.swaps)]
        with m.If(takes):
            m.d.sync += operands.eq(self.operands)
        m.d.comb += [
            issued.upcoming.eq(Mux(advances, changed, held.as_value())),
            held.eq(register),
            issued.operands.eq(operands),
        ]
        return m

    def _from_the_port(self, m: Module) -> Value:
        """Between requests the port shows the CPU's other data, which may be secret. What decides
        the next read's cycles then stays as it is."""
        held, instruction = self.issued.held, Signal(self.instruction.shape())
        m.d.comb += instruction.eq(self.instruction)
        with m.If(~self.valid):
            m.d.comb += [instruction.s.eq(held.s), instruction.answer.word.eq(held.answer.word)]
        return instruction.as_value()

    def _track_work(self, m: Module, takes: Value, requested: Value, fed: data.View) -> data.View:
        """Which work the instruction is at. With none left, it waits only to be acknowledged."""
        issued, go, held = self.issued, self.issued.go, self.issued.held
        # Reset leaves a `clear` to run, since the register file powers up with anything in it.
        work = Signal(WORK, init={"clears": 1})
        setup = Signal(MAX_SETUP_CYCLES)
        m.d.comb += [issued.work.eq(work), issued.setting_up.eq(setup[0])]

        ends_setup = setup == 1
        ends_product = go.multiplies & held.step.last
        following = Signal(WORK)
        m.d.comb += [
            following.answers.eq(work.answers | ends_product & held.answer.word),  # `ffmul`
            following.loads.eq(work.loads),
            following.moves.eq(work.moves),
            following.multiplies.eq(work.multiplies & ~ends_product),
            following.swaps.eq(work.swaps & ~go.swaps),
            following.selects.eq(work.selects & ~go.selects),
            following.runs.eq(work.runs & ~go.runs),
            following.clears.eq(
                go.selects & self.field_changes | work.clears & ~(go.clears & self.clearing_ends)
            ),
        ]
        with m.If(takes):
            m.d.sync += [
                work.eq(Mux(requested, self.plan.at_once.as_value(), 0) | fed.as_value()),
                setup.eq(Mux(requested, self.plan.setup, 0)),
                issued.planned.eq(Mux(requested, self.plan.after_setup.as_value(), 0)),
            ]
        with m.Else():
            m.d.sync += [
                work.eq(following.as_value() | Mux(ends_setup, issued.planned.as_value(), 0)),
                setup.eq(setup >> 1),
                issued.planned.eq(Mux(ends_setup, 0, issued.planned.as_value())),
            ]
        return work

    def _let_go(self, m: Module, work: data.View, takes: Value, paced: Value) -> None:
        """What each kind of work waits for."""
        go, held, progress = self.issued.go, self.issued.held, self.progress
        # An instruction that is about to leave must have been acknowledged.
        acknowledged = ~self.responder.owes_acknowledgement
        settled = progress.drained & acknowledged

        # A product may start behind one whose result it doesn't need. Once started, it can't stop.
        overlaps = per_field(m, self.field, [*map(self._core.overlaps, self._core.fields)])
        independent = (held.s != progress.product_register) & (held.t != progress.product_register)
        may_multiply = Signal()
        m.d.sync += may_multiply.eq(
            work.multiplies
            & ~held.step.last
            & (go.multiplies | overlaps & progress.multiplying & independent & acknowledged)
        )

        # A read needs its register to have been fetched. That after another of the same one has.
        fetched = Signal()
        m.d.sync += fetched.eq(
            Mux(
                takes,
                progress.drained & held.answer.word & (self.instruction.s == held.s),
                progress.drained | ~held.answer.word,
            )
        )
        m.d.comb += [
            go.answers.eq(work.answers & progress.drained & fetched & self.responder.is_free),
            go.loads.eq(work.loads & progress.d_is_free & acknowledged),
            go.moves.eq(work.moves & (paced | settled)),
            go.multiplies.eq(work.multiplies & (paced | may_multiply | settled)),
            go.swaps.eq(work.swaps & settled),
            go.runs.eq(work.runs & settled & self.responder.is_free),
            go.selects.eq(work.selects & progress.drained),
            go.clears.eq(work.clears & progress.d_is_free),
        ]

    def _rewritten(self, m: Module) -> data.View:
        """The held instruction after its present step. At most one of these cases applies."""
        held, work, planned = self.issued.held, self.issued.work, self.issued.planned
        after = Signal(held.shape())
        m.d.comb += after.eq(held)

        # `ffmul` becomes a product of A and B, and then a read of one word of it.
        with m.If(planned.multiplies):
            m.d.comb += [
                after.d.eq(ops.RESULT),
                after.s.eq(ops.OPERAND_A),
                after.t.eq(ops.OPERAND_B),
            ]
        with m.If(work.multiplies & ~held.step.last):
            m.d.comb += after.step.eq(self.next_step)
        with m.If(work.multiplies & held.step.last):
            m.d.comb += after.s.eq(ops.RESULT)

        # A repeated square goes on with its own result.
        with m.If(work.moves):
            m.d.comb += [
                after.s.eq(held.d),
                after.count.eq(held.count - 1),
                after.final.eq(held.count == 2),
            ]

        # A swap is two copies, the second read while the first is still in D. The condition
        # picks only which of the two is read first.
        with m.If(planned.swaps):
            m.d.comb += after.d.eq(held.s)
            with m.If(held.count[0]):
                m.d.comb += [after.s.eq(held.t), after.t.eq(held.s)]
        with m.If(work.swaps):
            m.d.comb += [after.s.eq(held.t), after.d.eq(register_field(self.issued.operands, 2))]
        return after
