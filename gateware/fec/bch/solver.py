"""The second stage: finds the error locator from the syndromes.

This is Berlekamp's algorithm for binary codes, without inversions. Each of its t rounds does

    locator = γ·locator + d·helper
    helper  = x² · (the old locator if the length grows, or else the helper)

where d is the locator's discrepancy, and γ is the last d at which the length grew. No sum of
products is needed to find d. Each polynomial is kept in one array with the discrepancies that it
would have in the rounds to come, and these obey the same two rules:

    entry      0    1   2    3  ...  2t   2t+1
    locator   S1    0   S3   0  ...   1    0       at the start
    helper     1    0   S2   0  ...   0    1

Every round moves the locator's array down by two entries. So d and γ are always the two entries 0,
the coefficients take the room of the discrepancies that are spent, and they end at entry 0.
"""

from amaranth import Cat, Const, Module, Mux, Signal, Value, signed
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.fec.bch.plan import Plan
from litegf.gateware.fec.bch.syndromes import syndromes_stream
from litegf.gateware.fec.framing import count, moves
from litegf.gateware.linear import combine, map_each, split, tabulate


def locator_stream(plan: Plan) -> stream.Signature:
    """The coefficients from x^0 to x^t; `spare`, which is t less the number of errors that they
    claim; and the word's last row."""
    fields = {
        "locator": (plan.radius + 1) * plan.basis.bits,
        "spare": signed(plan.radius.bit_length() + 1),
        "row": range(plan.rows),
    }
    return stream.Signature(data.StructLayout(fields))


class Solver(wiring.Component):
    """The arrays are rings, which pass `lanes` entries through the multipliers in each cycle.

    The locator's ring is two entries shorter, and that moves it down. The two entries that drop out
    are always 0, and come round as its top two. A word takes t · `steps` cycles. In the last one
    the result is offered, and the next word is taken.
    """

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        super().__init__({"sink": In(syndromes_stream(plan)), "source": Out(locator_stream(plan))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        plan, sink, source = self._plan, self.sink, self.source
        basis, bits, lanes = plan.basis, plan.basis.bits, plan.lanes
        entries = lanes * plan.steps
        locator = [Signal(bits, name=f"locator{i}", reset_less=True) for i in range(entries - 2)]
        helper = [Signal(bits, name=f"helper{i}", reset_less=True) for i in range(entries)]
        busy, step, rounds_left = Signal(), Signal(range(plan.steps)), Signal(range(plan.radius))
        # The rounds done less the locator's length, which grows only while this isn't negative.
        spare = Signal.like(source.p.spare)
        by_d, by_gamma = (Signal(bits * bits, name=name) for name in ("by_d", "by_gamma"))
        differs, grows = Signal(), Signal()
        m.d.comb += grows.eq(differs & ~spare[-1])

        next_locator, next_helper = list(locator), list(helper)
        for lane, old in enumerate([*locator, Const(0, bits), Const(0, bits)][:lanes]):
            total = Signal(bits, name=f"total{lane}")
            columns = split(Cat(by_gamma, by_d), bits)
            m.d.comb += total.eq(combine(columns, Cat(old, helper[lane])))
            # The helper's last discrepancy would otherwise land on its lowest coefficient.
            spent = step * lanes + lane == Cat(0, rounds_left)
            next_locator.append(total)
            next_helper.append(Mux(spent, 0, Mux(grows, old, helper[lane])))
        next_locator, next_helper = next_locator[lanes:], next_helper[lanes:]

        runs, ends_round = Signal(), Signal()
        m.d.comb += [
            source.valid.eq(busy & (step == plan.steps - 1) & (rounds_left == 0)),
            runs.eq(busy & (~source.valid | source.ready)),
            ends_round.eq(runs & (step == plan.steps - 1)),
            sink.ready.eq(~busy | moves(source)),
            source.p.locator.eq(Cat(next_locator)),
            source.p.spare.eq(Mux(grows, -spare, spare + 1)),
        ]
        count(m, step, step=runs, clear=ends_round)
        with m.If(runs):
            m.d.sync += [Cat(locator).eq(Cat(next_locator)), Cat(helper).eq(Cat(next_helper))]
        with m.If(ends_round):
            m.d.sync += [spare.eq(source.p.spare), rounds_left.eq(rounds_left - 1)]

        first_locator, first_helper = self._first_entries()
        with m.If(sink.ready):
            m.d.sync += busy.eq(sink.valid)
        with m.If(moves(sink)):
            m.d.sync += [Cat(locator).eq(first_locator), Cat(helper).eq(first_helper)]
            m.d.sync += [spare.eq(0), rounds_left.eq(plan.radius - 1), source.p.row.eq(sink.p.row)]

        # d and γ stand for a whole round, as the matrices that multiply by them.
        d, gamma = Signal(bits), Signal(bits)
        m.d.comb += [
            d.eq(Mux(sink.ready, first_locator[:bits], next_locator[0])),
            gamma.eq(Mux(sink.ready, 1, next_helper[0])),
        ]
        with m.If(moves(sink) | ends_round):
            m.d.sync += [
                by_d.eq(basis.matrix(d)),
                by_gamma.eq(basis.matrix(gamma)),
                differs.eq(d.any()),
            ]
        return m

    def _first_entries(self) -> tuple[Value, Value]:
        code, bits, radius = self._plan.code, self._plan.basis.bits, self._plan.radius
        odd, zero, one = split(self.sink.p.odd, bits), Const(0, bits), Const(1, bits)

        def syndrome(number: int) -> Value:
            exponent = number & -number
            squarings = tabulate(lambda element: code.power(element, exponent), bits)
            return map_each([squarings], odd[number // exponent // 2])

        even = [one, *(syndrome(2 * i) for i in range(1, radius))]
        return (
            Cat(*(Cat(entry, zero) for entry in odd), one),
            Cat(*(Cat(entry, zero) for entry in even), zero, one),
        )
