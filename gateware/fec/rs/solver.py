"""The decoder's second stage: from the syndromes to the locator and evaluator polynomials.

It is the Berlekamp-Massey algorithm without inversions, in the form known as RiBM. With r
syndromes S(x) and a locator of degree c at most, it keeps not the locator but its product with
S(x) + x^(r + c), and drops that product's lowest term in each round. The lowest term left is then
the round's discrepancy, so no sum has to be waited for, and all r + c + 1 terms get one update:

    current[i]  <- gamma * current[i + 1] + delta * previous[i]     where delta = current[0]
    previous[i] <- current[i + 1], and gamma <- delta               if the locator grows

After r rounds, the lowest c terms are an evaluator and the next c + 1 are the locator. `slack` is
the rounds so far less twice the errors found. The locator grows when delta is not 0 and the slack
is not negative, and a slack that ends negative means more errors than the code corrects.

Each erasure takes one of the first rounds. There `previous` equals `current`, so the same update
multiplies the locator by gamma + delta * x. With the erasure's place as gamma and the last row's
as delta, that has the erasure's root.

Folding: term i is in cell i % cells at step i // cells. So current[i + 1] is in the next cell at
the same step, or in the first cell a step later, and each cell is two plain delay lines.
"""

from itertools import pairwise

from amaranth import Cat, Const, Module, Mux, Signal, Value, signed
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from litegf.gateware.clmul import xor_all
from litegf.gateware.expressions import delayed
from litegf.gateware.fec.framing import count
from litegf.gateware.fec.rs.feeder import first_terms
from litegf.gateware.fec.rs.plan import FAST_STEPS, Plan
from litegf.gateware.linear import partial_sums, split

_NEVER = Const(0)


def solutions(plan: Plan) -> stream.Signature:
    """`terms` has the evaluator and then the locator, each with its lowest term first."""
    fields = {
        "terms": (2 * plan.capacity + 1) * plan.code.degree,
        "degree": plan.count_bits,
        "failed": 1,
        "last_row": ceil_log2(plan.code.n),
    }
    return stream.Signature(data.StructLayout(fields))


class Solver(wiring.Component):
    """Takes r + 1 rounds of `plan.steps` cycles a word, whatever its errors; the first one loads.

    The solution is read straight from the delay lines, `plan.result_steps` cycles into the last
    round. Everything stands still until it is taken.
    """

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        super().__init__(
            {
                "sink": In(first_terms(plan)),
                "places": In(stream.Signature(plan.code.degree)),
                "source": Out(solutions(plan)),
            }
        )
        # A register after each LUT's worth of products keeps synthesis from spreading them over
        # more LUTs. A round of fewer than three steps has no time for that.
        self._delay = int(plan.steps >= FAST_STEPS)
        self._run, self._loading = Signal(name="run"), Signal(name="loading", init=1)
        # `Lanes` never stops it within a word, and loading overwrites what the lines held before.
        self._shifts = Const(1) if plan.lanes > 1 else self._run
        self._step = Signal(range(plan.steps), name="step")
        self._grows, self._erasing = Signal(name="grows"), Signal(name="erasing")
        # Both factors serve every cell for a whole round, so they are kept as matrices.
        self._gamma = self._data(plan.code.degree**2, "gamma", init=plan.basis.unit_matrix)
        self._delta = self._data(plan.code.degree**2, "delta")

    def _data(self, bits: int, name: str, init: int = 0) -> Signal:
        return Signal(bits, name=name, init=init, reset_less=not self._plan.resets_data)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        plan, sink, source = self._plan, self.sink, self.source
        run, loading, step = self._run, self._loading, self._step
        rounds = plan.code.parity_symbols

        number, last_step = Signal(range(rounds + 1)), Signal(init=plan.steps == 1)
        last_round, turn, finish = Signal(), Signal(), Signal()
        free = ~source.valid | source.ready
        can_rest_on_last_step = plan.lanes == 1 or plan.steps == 1
        m.d.comb += [
            run.eq(free & (~loading | sink.valid)),
            turn.eq(run & last_step if can_rest_on_last_step else last_step),
            finish.eq(turn & last_round),
            sink.ready.eq(free & loading),
        ]
        count(m, step, step=run, clear=turn)
        count(m, number, step=turn, clear=finish)
        with m.If(run):
            m.d.sync += last_step.eq(step == (plan.steps - 2) % plan.steps)
        with m.If(turn):
            m.d.sync += [last_round.eq(number == rounds - 1), loading.eq(last_round)]
        with m.If(turn & loading):
            m.d.sync += source.p.last_row.eq(sink.p.last_row)

        slack = Signal(signed(rounds.bit_length() + 1))
        erasures, too_many = self._begin_round(m, turn, slack, self._cells(m))
        restarted = [slack, self._grows]
        if plan.resets_data:
            restarted.append(self._gamma)
        else:
            with m.If(loading & ~self.places.ready):
                m.d.sync += self._gamma.eq(self._gamma.init)
        with m.If(finish):
            m.d.sync += [s.eq(s.init) for s in restarted]

        with m.If(source.ready):
            m.d.sync += source.valid.eq(0)
        with m.If(run & last_round & (step == plan.result_steps - 1)):
            m.d.sync += [
                source.valid.eq(1),
                source.p.degree.eq((rounds + erasures - slack) >> 1),
                source.p.failed.eq(slack[-1] | too_many),
            ]
        return m

    def _cells(self, m: Module) -> Value:
        """Returns the term that is the next round's discrepancy in a round's last step."""
        plan, bits = self._plan, self._plan.code.degree
        width, steps = plan.cells * bits, plan.steps
        # Element k of a line has what all the cells began to compute k cycles ago.
        current, previous = (
            [self._data(width, f"{name}{k}") for k in range(steps + 1)]
            for name in ("current", "previous")
        )
        # A round's last step has no term above it. A register's reset makes that 0 for free.
        wrapped, above = Signal(bits), Signal(width)
        with m.If(self._shifts):
            for line in (current[self._delay :], previous[self._delay :]):
                m.d.sync += [later.eq(earlier) for earlier, later in pairwise(line)]
            if steps > 1:
                m.d.sync += wrapped.eq(current[steps - 2])
        with m.If(self._shifts & (self._step == steps - 2)):
            m.d.sync += wrapped.eq(0)

        columns = split(Cat(self._gamma, self._delta), bits)
        operands = zip(split(above, bits), split(previous[steps], bits), strict=True)
        by_cell = [partial_sums(columns, Cat(pair)) for pair in operands]
        *full, rest = (Cat(sums) for sums in zip(*by_cell, strict=True))
        one = self.sink.p.one.shift_left((plan.terms - 1) % plan.cells * bits)
        loaded = xor_all([*self.sink.p.parts, one])
        sums = [self._halfway(m, part, unless=self._loading) for part in full]
        sums.append(self._halfway(m, Mux(self._loading, loaded, rest)))

        copies, grows, if_grown, otherwise = (
            self._halfway(m, value)
            for value in (self._loading | self._erasing, self._grows, above, previous[steps])
        )
        updated = current[self._delay]
        m.d.comb += [
            above.eq(Cat(current[steps][bits:], wrapped)),
            updated.eq(xor_all(sums)),
            previous[self._delay].eq(Mux(copies, updated, Mux(grows, if_grown, otherwise))),
            self.source.p.terms.eq(Cat(current[plan.result_steps : 0 : -1])),
        ]
        return current[steps - 1][:bits]

    def _halfway(self, m: Module, value: Value, *, unless: Value = _NEVER) -> Value:
        """`value` or else 0, after the register in the middle of the update, if there is one."""
        if not self._delay:
            return Mux(unless, 0, value)
        with m.If(self._shifts):
            register = delayed(m, value, resets=self._plan.resets_data)
        with m.If(self._shifts & unless):
            m.d.sync += register.eq(0)
        return register

    def _begin_round(
        self, m: Module, turn: Value, slack: Signal, discrepancy: Value
    ) -> tuple[Value, Value]:
        """Sets the next round's factors. Returns the word's erasures, and if it has too many."""
        plan, summary, gamma, delta = self._plan, self.sink.p, self._gamma, self._delta
        erases, grows = Signal(), Signal()
        m.d.comb += grows.eq(discrepancy.any() & ~slack[-1] & ~erases)
        with m.If(turn):
            m.d.sync += self._grows.eq(grows)
        with m.If(turn & ~erases):
            m.d.sync += slack.eq(Mux(grows, ~slack, slack + 1))
        if not plan.erasures:
            with m.If(turn):
                m.d.sync += delta.eq(plan.basis.matrix(discrepancy))
            with m.If(turn & self._grows):
                m.d.sync += gamma.eq(delta)
            return Const(0), Const(0)

        erasures, too_many = Signal.like(summary.erasures), Signal()
        with m.If(turn & self._loading):
            m.d.sync += [erasures.eq(summary.erasures), too_many.eq(summary.too_many)]
        left = Signal.like(erasures)
        next_gamma, next_delta = Signal.like(discrepancy), Signal.like(discrepancy)
        to_come = Mux(self._loading, summary.erasures, left)
        m.d.comb += [
            erases.eq(to_come.any()),
            self.places.ready.eq(turn & erases),
            next_gamma.eq(Mux(erases, self.places.payload, delta[: len(discrepancy)])),
            next_delta.eq(Mux(erases, summary.last_place, discrepancy)),
        ]
        with m.If(turn):
            m.d.sync += [self._erasing.eq(erases), left.eq(to_come - erases)]
        with m.If(turn & (self._loading | ~erases)):
            m.d.sync += delta.eq(plan.basis.matrix(next_delta))
        with m.If(turn & (self._grows | erases)):
            m.d.sync += gamma.eq(plan.basis.matrix(next_gamma))
        return erasures, too_many
