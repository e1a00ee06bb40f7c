"""The first stage: turns a request into an instruction, by a table with a row an operation."""

from collections.abc import Callable, Collection
from itertools import combinations
from typing import NamedTuple

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import wire
from litegf.gateware.fabric.port import (
    FUNCT7_BITS,
    IDENTIFY,
    OPERATION_BITS,
    REQUEST,
    STATUS,
    WORD_BITS,
    Operation,
    is_one_of,
    name_registers,
)
from litegf.gateware.gf2m import operations as ops
from litegf.gateware.gf2m.datapath import Source
from litegf.gateware.gf2m.instruction import (
    ANSWER,
    PLAN,
    instruction_layout,
    register_field,
)


class Steering(NamedTuple):
    work: str  # a bit of WORK
    setup: int = 0  # cycles before the work may start
    answer: str = ""  # a bit of ANSWER, for an operation that returns a value
    source: Source = Source.BUS  # of what D takes in

    def plan(self) -> data.Const:
        when = "after_setup" if self.setup else "at_once"
        return PLAN.const({when: {self.work: 1}, "setup": (1 << self.setup) - 1})

    def answer_bits(self) -> data.Const:
        return ANSWER.const({self.answer: 1} if self.answer else {})


_LOADS = (ops.LOADS_A, ops.LOADS_B, ops.LOADS_D)
TABLE: dict[Operation, Steering] = {
    IDENTIFY: Steering("answers", answer="identity"),
    # The errors of the operation before it take two cycles to reach the status register.
    STATUS: Steering("answers", setup=2, answer="status"),
    ops.READ: Steering("answers", answer="word"),
    # It sets up by naming its registers. If the product is up to date, it answers at once.
    ops.FFMUL: Steering("multiplies", setup=1, answer="word"),
    **{load: Steering("loads") for loads in _LOADS for load in loads},
    ops.ADD: Steering("moves", source=Source.SUM),
    ops.SQUARE: Steering("moves", source=Source.SQUARE),
    ops.MULTIPLY: Steering("multiplies"),
    # It sets up by putting its two registers in the order that the condition asks for.
    ops.SWAP: Steering("swaps", setup=1, source=Source.COPY),
    # It sets up by looking up the field's number.
    ops.SELECT: Steering("selects", setup=1),
    ops.CLEAR: Steering("clears"),
    # They set up by checking their operand.
    **{program: Steering("runs", setup=1) for program in ops.PROGRAMS},
}


def _tells(
    code: Value, chosen: Collection[Operation], among: Collection[Operation] = ops.OPERATIONS
) -> Value:
    """As `is_one_of`, for a code that is `among` some others. It reads as few bits as will do."""

    def seen(operations: Collection[Operation], bits: tuple[int, ...]) -> set[int]:
        codes = (each for operation in operations for each in operation.codes)
        return {sum((each >> bit & 1) << i for i, bit in enumerate(bits)) for each in codes}

    others = [operation for operation in among if operation not in chosen]
    bits = next(
        bits
        for size in range(1, OPERATION_BITS + 1)
        for bits in combinations(range(OPERATION_BITS), size)
        if seen(chosen, bits).isdisjoint(seen(others, bits))
    )
    return Cat(code[bit] for bit in bits).matches(*sorted(seen(chosen, bits)))


class Decoder(wiring.Component):
    """Its outputs follow `request` within the cycle. `accepted` says that the request is taken."""

    def __init__(self, digits: int, *, full_width: bool) -> None:
        self._full_width = full_width
        super().__init__(
            {
                "request": In(REQUEST),
                "accepted": In(1),
                "plan": Out(PLAN),
                "instruction": Out(instruction_layout(digits)),
                "returns": Out(1),  # its response is a value, and no mere acknowledgement
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        self._plan(m)
        self._operands(m)
        return m

    def _plan(self, m: Module) -> None:
        """The bits that must be right for every code, defined or not."""
        op, plan, out = self.request.op, self.plan, self.instruction

        def rows(bits: Callable[[Steering], data.Const]) -> Value:
            """The operation's row of the table, or 0 if it has none."""
            values = {operation: bits(row) for operation, row in TABLE.items()}
            return Cat(
                is_one_of(op, [each for each, value in values.items() if value.as_bits() >> i & 1])
                for i in range(values[IDENTIFY].shape().size)
            )

        ffmul, undefined = wire(m, is_one_of(op, [ops.FFMUL])), wire(m, ~is_one_of(op, TABLE))
        m.d.comb += [
            self.returns.eq(is_one_of(op, [each for each in TABLE if each.returns])),
            out.undefined.eq(undefined),
            out.answer.eq(rows(Steering.answer_bits)),
        ]

        # Only operations that return a value are sure to leave A, B and their product alone.
        product_is_current = Signal()
        with m.If(self.accepted):
            m.d.sync += product_is_current.eq(ffmul | product_is_current & self.returns)

        looked_up = Signal(PLAN)
        answers_at_once = ffmul & product_is_current
        m.d.comb += [
            looked_up.eq(rows(Steering.plan)),
            plan.at_once.eq(looked_up.at_once),
            plan.at_once.answers.eq(looked_up.at_once.answers | answers_at_once),
            # An undefined operation takes a cycle too, in which it raises its flag.
            plan.setup.eq(Mux(answers_at_once, 0, looked_up.setup | undefined)),
            plan.after_setup.eq(Mux(answers_at_once, 0, looked_up.after_setup.as_value())),
        ]

    def _operands(self, m: Module) -> None:
        """The rest need only tell the defined operations apart."""
        op, a, b, out = self.request.op, self.request.a, self.request.b, self.instruction
        ffmul, reads, squares = (
            wire(m, _tells(op, [each])) for each in (ops.FFMUL, ops.READ, ops.SQUARE)
        )
        loads = [load for each in _LOADS for load in each]
        count = b[: ops.COUNT_BITS]
        spare_bits = ~name_registers(*[ops.REGISTERS - 1] * 3) % (1 << WORD_BITS)
        m.d.comb += [
            out.d.eq(register_field(a, 0)),
            out.s.eq(Mux(ffmul, ops.RESULT, register_field(a, 1))),
            out.t.eq(register_field(a, 2)),
            out.word.eq(Mux(ffmul, op, b)),
            # A product's first step takes digit 0.
            out.step.digits.eq(1),
            out.step.opens.eq(1),
            out.step.last.eq(self._full_width),
            out.program.eq(op),
            out.load.starts.eq(_tells(op, [first for first, _, _ in _LOADS], loads)),
            out.load.ends.eq(_tells(op, [last for _, _, last in _LOADS], loads)),
            out.load.to_d.eq(_tells(op, ops.LOADS_D, loads)),
            out.load.to_b.eq(_tells(op, ops.LOADS_B, loads)),
            out.count.eq(count),
            out.final.eq(~squares | (count < 2)),
            out.bad_register.eq(~ffmul & (a & spare_bits).any()),
            out.bad_number.eq(squares & b[ops.COUNT_BITS :].any() | reads & b[FUNCT7_BITS:].any()),
        ]
        sourced = [*loads, ops.ADD, ops.SQUARE, ops.SWAP]
        for operation, row in TABLE.items():
            if row.source != Source.BUS:
                with m.If(_tells(op, [operation], sourced)):
                    m.d.comb += out.source.eq(row.source)
        with m.If(squares & (count == 0)):
            m.d.comb += out.source.eq(Source.COPY)
