"""The decoder's third stage: Chien's search for the locator's roots, and Forney's error values."""

from itertools import pairwise

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.clmul import xor_all
from litegf.gateware.fec.buffer import corrections
from litegf.gateware.fec.rs.plan import Plan
from litegf.gateware.fec.rs.solver import solutions
from litegf.gateware.linear import combine, map_each, split

# From the cycle in which the terms are those of a row to that row's correction.
SEARCH_LATENCY = 5
# In this field, half a block RAM can stand for a tenth of a lane's LUTs.
_TABULATED_BITS = 8


class Search(wiring.Component):
    """Tries a row in each cycle, from the word's last back to its first, and never stalls.

    The row that is p from the end has x = base^-p. Each term is multiplied by its own constant in
    every cycle, so their sums are the polynomials' values at x. Going backwards, the search starts
    at x = 1 whatever the word's length, and it never sees a root in the part shortened away. A
    word is correctable if it finds as many roots as the locator's degree. At a root the error is

        x^(first_root + r) * evaluator(x) / (the odd terms of the locator at x),

    and that power of x is a part of the evaluator's constants. The stages after the terms are:

    1. the sums of the locator's even terms, of its odd terms and of the evaluator;
    2. whether it is a root;
    3. the evaluator and the reciprocal of the odd terms, one of them as a matrix;
    4. the error, and the count of roots;
    5. the error in the stream's basis, and the verdict.
    """

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        fixes = corrections(plan.code.degree, plan.code.n, plan.count_bits)
        super().__init__({"sink": In(solutions(plan)), "source": Out(fixes)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        plan, sink, fix = self._plan, self.sink, self.source.p
        basis, bits, bare = plan.basis, plan.code.degree, not plan.resets_data

        # What goes down the pipeline beside each row. `last` is also high while there is none.
        layout = data.StructLayout(
            {"valid": 1, "last": 1, "row": len(fix.row), "degree": plan.count_bits, "failed": 1}
        )
        stages = [
            Signal(layout, name=f"stage{i}", init={"last": 1}) for i in range(SEARCH_LATENCY + 1)
        ]
        m.d.sync += [later.eq(earlier) for earlier, later in pairwise(stages)]
        now, terms = stages[0], Signal.like(sink.p.terms, reset_less=bare)
        # As gates, the subtraction shares its LUTs with the choice after it. A carry chain can't.
        row_before = now.row ^ Cat(now.row[:i] == 0 for i in range(len(now.row)))
        m.d.comb += sink.ready.eq(now.last)
        m.d.sync += now.valid.eq(sink.valid | ~now.last)
        with m.If(sink.valid | ~now.last):
            m.d.sync += [
                terms.eq(Mux(now.last, sink.p.terms, basis.scale_each(plan.search_factors, terms))),
                now.row.eq(Mux(now.last, sink.p.last_row, row_before)),
                now.last.eq(Mux(now.last, sink.p.last_row == 0, now.row == 1)),
            ]
        with m.If(now.last):
            m.d.sync += [now.degree.eq(sink.p.degree), now.failed.eq(sink.p.failed)]

        def register(stage: int, name: str, value: Value) -> Signal:
            signal = Signal(len(value), name=f"{name}{stage}", reset_less=bare)
            with m.If(stages[stage - 1].valid):
                m.d.sync += signal.eq(value)
            return signal

        def tally(stage: int, name: str, counts: Value) -> Signal:
            """How many of a word's rows count, beside its last one."""
            before = stages[stage - 1]
            so_far = Signal(plan.count_bits, name=f"{name}_so_far", reset_less=bare)
            total = Signal.like(so_far)
            m.d.comb += total.eq(so_far + counts)
            m.d.sync += so_far.eq(total)
            with m.If(before.last):
                m.d.sync += so_far.eq(0)
            return register(stage, name, total)

        each = split(terms, bits)
        evaluator, locator = each[: plan.capacity], each[plan.capacity :]
        even, odd, numerator = (
            register(1, name, xor_all(part or [Const(0, bits)]))
            for name, part in (("even", locator[::2]), ("odd", locator[1::2]), ("sum", evaluator))
        )
        root = register(3, "root", register(2, "root", even == odd))
        if plan.lanes > 1 and bits == _TABULATED_BITS:
            matrix = basis.reciprocal_matrix(m, odd)
            factor = register(3, "sum", register(2, "sum", numerator))
        else:
            factor = basis.reciprocal(m, odd, stages[1].valid)
            matrix = register(3, "matrix", basis.matrix(register(2, "sum", numerator)))
        error = Signal(bits)
        with m.If(root):
            m.d.sync += error.eq(combine(split(matrix, bits), factor))
        with m.Else():
            m.d.sync += error.eq(0)
        roots = tally(4, "roots", root)

        # An erased symbol may have been right, and then its root changes nothing.
        changed = tally(5, "changed", error.any()) if plan.erasures else stages[5].degree
        m.d.comb += [
            self.source.valid.eq(stages[5].valid),
            fix.last.eq(stages[5].last),
            fix.row.eq(stages[5].row),
            fix.value.eq(register(5, "value", map_each([plan.leave], error))),
            fix.failed.eq(register(5, "failed", stages[4].failed | (roots != stages[4].degree))),
            fix.errors.eq(changed),
        ]
        return m
