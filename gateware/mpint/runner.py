"""Runs the programs: turns the sequencer's operations into commands, with the scalar's digits."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.fabric.sequencer import Sequencer
from litegf.gateware.mpint.arithmetic import piped
from litegf.gateware.mpint.montgomery import COMMAND, Action
from litegf.gateware.mpint.operations import COUNT_BITS, WORDS
from litegf.gateware.mpint.programs import rom
from litegf.gateware.mpint.programs.language import DIGIT_BITS, OPERATION, DigitAction


class Runner(wiring.Component):
    """`start` and `store` may come only while it isn't `busy`, which it is from the next cycle.

    Each takes `a` and `b` as `run` and `scalar` do. The scalar never reaches the sequencer.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "start": In(1),
                "store": In(1),
                "a": In(WORD_BITS),
                "b": In(WORD_BITS),
                "command": Out(stream.Signature(COMMAND)),
                "busy": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.sequencer = sequencer = Sequencer(rom(), block_ram=True)
        m.d.comb += [sequencer.start.eq(self.start), sequencer.program.eq(self.a)]
        with m.If(self.start):
            m.d.sync += sequencer.inputs.count.eq(self.b[:COUNT_BITS])
            m.d.sync += sequencer.inputs.flag.eq(self.b[COUNT_BITS])

        offered, command = sequencer.operation, self.command
        free, on_digit = Signal(init=1), Signal()
        operation, fetched = Signal(OPERATION, reset_less=True), OPERATION(offered.payload)
        m.d.comb += [offered.ready.eq(free), self.busy.eq(sequencer.busy | ~free)]
        with m.If(free):
            is_digit = fetched.action.matches(*DigitAction)
            m.d.sync += [operation.eq(fetched), free.eq(~offered.valid)]
            m.d.sync += on_digit.eq(offered.valid & is_digit)
            m.d.sync += command.valid.eq(offered.valid & ~is_digit)
        with m.Elif(on_digit | command.ready):
            m.d.sync += [free.eq(1), on_digit.eq(0), command.valid.eq(0)]

        digit = self._digit(m, operation.action, on_digit)
        in_table = operation.action.matches(Action.STASH, Action.RECALL)
        m.d.comb += [
            command.p.action.eq(operation.action),
            *(command.p[name].eq(operation[name]) for name in "dxy"),
            command.p.choice.eq(Cat(digit[:-1], operation.y)),
            command.p.choice[0].eq(Mux(in_table, digit[0], digit[-1])),
        ]
        return m

    def _digit(self, m: Module, action: Value, valid: Value) -> Value:
        """The scalar is read from the top of word 0. Its next digit takes four cycles to come."""
        m.submodules.scalar = scalar = Memory(shape=WORD_BITS, depth=WORDS, init=[])
        read, write = scalar.read_port(domain="comb"), scalar.write_port()
        m.d.comb += [write.addr.eq(self.a), write.data.eq(self.b), write.en.eq(self.store)]

        place, digit = Signal(range(WORDS * WORD_BITS)), Signal(DIGIT_BITS)
        bit, nibble, word = place[:2], place[2:5], place[5:]
        m.d.comb += read.addr.eq(word)
        upcoming = piped(m, piped(m, read.data).word_select(~nibble, DIGIT_BITS))
        with m.If(valid), m.Switch(action):
            with m.Case(DigitAction.NEXT_BIT):
                m.d.sync += [digit[-1].eq(upcoming.bit_select(~bit, 1)), place.eq(place + 1)]
            with m.Case(DigitAction.NEXT_DIGIT):
                m.d.sync += [digit.eq(upcoming), place.eq(place + DIGIT_BITS)]
            with m.Case(DigitAction.NEXT_ENTRY):
                m.d.sync += digit[:-1].eq(digit + 1)
            with m.Case(DigitAction.FIRST_ENTRY):
                m.d.sync += digit.eq(0)
        with m.If(piped(m, ~self.busy)):
            m.d.sync += [place.eq(0), digit.eq(0)]
        return digit
