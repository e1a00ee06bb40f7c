"""The third stage: Chien's search for the locator's roots, at the eight bits of a byte at once."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.fec.bch.plan import BYTE_BITS, CENTRE, Plan
from litegf.gateware.fec.bch.solver import locator_stream
from litegf.gateware.fec.buffer import corrections
from litegf.gateware.fec.framing import copy, moves
from litegf.gateware.linear import map_each

# From a row's turn to its correction on `source`.
SEARCH_LATENCY = 3


class Search(wiring.Component):
    """Goes from a word's last byte to its first, so that a shortened word needs nothing special.

    | Cycle | For a row                                                              |
    | 0     | The locator's terms are summed for each bit, and moved on by a byte    |
    | 1     | A sum of 0 is a root, unless its bit only fills the byte               |
    | 2     | The roots are counted                                                  |
    | 3     | They leave. The word has failed if there were fewer than it claimed    |
    """

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        fixes = corrections(BYTE_BITS, plan.rows, plan.radius.bit_length())
        super().__init__({"sink": In(locator_stream(plan)), "source": Out(fixes)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        plan, code, sink, source = self._plan, self._plan.code, self.sink, self.source
        flags = dict.fromkeys(["valid", "first", "last"], 1)
        layout = data.StructLayout({"row": len(sink.p.row), "spare": len(sink.p.spare), **flags})
        turn, summed, found, counted = (Signal(layout, name=f"stage{i}") for i in range(4))
        m.d.sync += [summed.eq(turn), found.eq(summed), counted.eq(found)]

        terms = Signal.like(sink.p.locator, reset_less=True)
        filling, full = Signal(plan.back_bits), Signal()
        m.d.comb += sink.ready.eq(~turn.valid | turn.last)
        with m.If(sink.ready):
            m.d.sync += turn.valid.eq(sink.valid)
        with m.If(moves(sink)):
            m.d.sync += [*copy(turn, sink.p), turn.first.eq(1), turn.last.eq(sink.p.row == 0)]
            m.d.sync += [
                terms.eq(sink.p.locator),
                filling.eq(-1),
                full.eq(sink.p.row == plan.rows - 1),
            ]
        with m.Elif(turn.valid):
            steps = [code.power(2, -BYTE_BITS * j) for j in range(plan.radius + 1)]
            m.d.sync += [turn.row.eq(turn.row - 1), turn.first.eq(0), turn.last.eq(turn.row == 1)]
            m.d.sync += [
                terms.eq(plan.basis.scale_each(steps, terms)),
                filling.eq(filling >> BYTE_BITS),
            ]

        sums = [Signal(plan.basis.bits, name=f"sum{bit}") for bit in range(BYTE_BITS)]
        outside, roots = Signal(BYTE_BITS), Signal(BYTE_BITS)
        front = 0xFF00 >> plan.front_bits & 0xFF
        m.d.sync += [
            *(total.eq(self._sum(terms, bit)) for bit, total in enumerate(sums)),
            outside.eq(filling | Mux(full & turn.last, front, 0)),
            roots.eq(Cat(total == 0 for total in sums) & ~outside),
        ]

        errors = source.p.errors
        m.d.sync += [
            errors.eq(Mux(found.first, 0, errors) + sum(roots)),
            source.p.value.eq(map_each([plan.bit_order], roots)),
        ]
        m.d.comb += [
            source.valid.eq(counted.valid),
            source.p.row.eq(counted.row),
            source.p.last.eq(counted.last),
            source.p.failed.eq(errors + counted.spare.as_signed() != plan.radius),
        ]
        return m

    def _sum(self, terms: Signal, bit: int) -> Value:
        """The locator at one bit of this row's byte."""
        plan, bits = self._plan, self._plan.basis.bits
        factors = (plan.code.power(2, (CENTRE - bit) * j) for j in range(plan.radius + 1))
        rows = zip(*map(plan.basis.rows, factors), strict=True)
        masks = (sum(part << j * bits for j, part in enumerate(row)) for row in rows)
        return Cat((terms & mask).xor() for mask in masks)
