"""Runs a program: turns the sequencer's operations into instructions for the issue stage."""

from typing import TYPE_CHECKING

from amaranth import Array, Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.fabric.sequencer import Sequencer
from litegf.gateware.gf2m import operations as ops
from litegf.gateware.gf2m import programs
from litegf.gateware.gf2m.datapath import Source
from litegf.gateware.gf2m.instruction import (
    REGISTER_BITS,
    feed_signature,
    issued_signature,
)
from litegf.gateware.gf2m.lookup import per_field
from litegf.gateware.gf2m.microcode import LAYOUT, MOVES, PRODUCTS, Action

if TYPE_CHECKING:
    from litegf.gateware.gf2m.parameters import Gf2m

_SOURCES = {
    Action.SQUARE_OF_SUM: Source.SQUARE_OF_SUM,
    Action.SQUARE: Source.SQUARE,
    Action.COPY: Source.COPY,
    Action.ADD: Source.SUM,
}


class Runner(wiring.Component):
    """`refused` describes the operands of a held request for a program, once that has set up."""

    def __init__(self, core: "Gf2m") -> None:
        self._core, self.sequencer = core, Sequencer(core.rom)
        super().__init__(
            {
                "issued": In(issued_signature(core.digits)),
                "field": In(len(core.fields)),
                "word": In(WORD_BITS),  # of register s, a cycle after it was fetched
                "feed": Out(feed_signature(core.digits)),
                "refused": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        core, feed = self._core, self.feed
        m.submodules.sequencer = sequencer = self.sequencer
        degrees = [field.degree for field in core.fields]
        length, arguments = self._arguments(m, sequencer)
        m.d.comb += sequencer.inputs.length.eq(length)
        known = [programs.inputs(degrees, degree) for degree in degrees]
        for name in (each.name for each in core.rom.inputs if each.name in known[0]):
            values = [inputs[name] for inputs in known]
            m.d.comb += sequencer.inputs[name].eq(per_field(m, self.field, values))

        starts = self.issued.go.runs & ~self.refused
        m.d.sync += [
            sequencer.start.eq(starts),
            feed.running.eq(
                starts | sequencer.start | sequencer.busy | feed.moves | feed.multiplies
            ),
        ]
        m.d.comb += sequencer.operation.ready.eq(feed.advance)
        self._translate(m, sequencer, arguments, length)
        return m

    def _arguments(self, m: Module, sequencer: Sequencer) -> tuple[Value, list[Value]]:
        """The scalar's length, and the registers that a program's first three names stand for."""
        held, a = self.issued.held, self.issued.operands[:WORD_BITS]

        def is_one_of(*chosen: object) -> Value:
            return held.program.matches(*(i for i, op in enumerate(ops.PROGRAMS) if op in chosen))

        names_registers = is_one_of(ops.INVERT, ops.HALF_TRACE)
        aliased = held.d == held.s
        aliased |= is_one_of(ops.INVERT) & ((held.t == held.d) | (held.t == held.s))
        degree = per_field(m, self.field, [field.degree for field in self._core.fields])
        too_long = (a[: len(degree)] > degree) | a[len(degree) :].any()
        bad_registers, bad_length = Signal(), Signal()
        m.d.sync += [
            bad_registers.eq(names_registers & (held.bad_register | aliased)),
            bad_length.eq(is_one_of(ops.LADDER, ops.KOBLITZ_LADDER) & too_long),
        ]
        m.d.comb += self.refused.eq(bad_registers | bad_length)

        length = Signal(len(degree), reset_less=True)
        arguments: list[Value] = [Signal(REGISTER_BITS, reset_less=True) for _ in range(3)]
        with m.If(~self.feed.running):
            m.d.sync += [length.eq(a), sequencer.program.eq(held.program)]
            for own, named in enumerate((held.d, held.s, held.t)):
                m.d.sync += arguments[own].eq(Mux(names_registers, named, own))
        return length, arguments

    def _translate(
        self, m: Module, sequencer: Sequencer, arguments: list[Value], length: Value
    ) -> None:
        core, feed, out = self._core, self.feed, self.feed.instruction
        micro, valid = data.View(LAYOUT, sequencer.operation.payload), sequencer.operation.valid

        def does(*actions: Action) -> Value:
            return valid & micro.action.matches(*actions)

        def register(name: Value) -> Value:
            return Array([*arguments, name])[Mux(name < len(arguments), name[:2], len(arguments))]

        paced = valid & micro.paced & per_field(m, self.field, [*map(core.keeps_pace, core.fields)])
        takes_bit, flips = Signal(), Signal(2)
        word, condition = self._scalar(m, takes_bit & feed.advance, length)
        sources = (micro.s, micro.t[:REGISTER_BITS])
        s, t = (Signal(REGISTER_BITS, reset_less=True) for _ in sources)
        with m.If(feed.advance):
            m.d.sync += [
                takes_bit.eq(does(Action.NEXT_BIT)),
                feed.moves.eq(does(*MOVES)),
                feed.multiplies.eq(does(*PRODUCTS)),
                feed.paced.eq(paced),
                feed.lasts.eq(
                    does(*MOVES, *PRODUCTS) & ~paced | does(*PRODUCTS) & (not core.full_width)
                ),
                flips.eq(Cat(micro.conditional & each.matches(*ops.POINTS) for each in sources)),
                Cat(s, t).eq(Cat(register(each) for each in sources)),
            ]
            held = Signal(out.shape(), reset_less=True)
            m.d.sync += [
                held.d.eq(register(micro.d)),
                held.count.eq(micro.t),
                held.final.eq((micro.action != Action.SQUARE) | (micro.t < 2)),
                held.step.opens.eq(micro.action != Action.MULTIPLY_ADD),
                held.source.eq(Source.SUM),
            ]
            for action, source in _SOURCES.items():
                with m.If(micro.action == action):
                    m.d.sync += held.source.eq(source)
        m.d.comb += [
            out.d.eq(held.d),
            out.s.eq(s ^ (flips[0] & condition)),
            out.t.eq(t ^ (flips[1] & condition)),
            out.count.eq(held.count),
            out.final.eq(held.final),
            out.word.eq(word),
            out.step.digits.eq(1),
            out.step.opens.eq(held.step.opens),
            out.step.last.eq(core.full_width),
            out.source.eq(held.source),
        ]

    def _scalar(self, m: Module, take: Value, length: Value) -> tuple[Value, Value]:
        """The number of the word with the scalar's next bit, and whether the last two bits differ.

        A bit that is taken reaches the fourth instruction after it.
        """
        within = (WORD_BITS - 1).bit_length()
        # It ends at -1, which gives a 0.
        position = Signal(max(len(length), within) + 1, reset_less=True)
        taking, fresh, last, differ = Signal(3), Signal(), Signal(), Signal()
        m.d.sync += [fresh.eq(~self.feed.running), taking.eq(Cat(take, taking))]
        with m.If(fresh):
            m.d.sync += [position.eq(length - 1), last.eq(0), differ.eq(0)]
        with m.Elif(taking[-1]):
            bit = self.word.bit_select(position[:within], 1) & ~position[-1]
            m.d.sync += [position.eq(position - 1), last.eq(bit), differ.eq(bit ^ last)]
        return position[within:-1], differ
