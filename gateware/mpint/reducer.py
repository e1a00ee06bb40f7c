"""Reduces a product of four digits by four with four adders, as its digits pass, lowest first.

The low four leave the last adder as L, and come back to be added to those behind them.

    P-256        Montgomery's quotient is L itself, since P = −1 mod 2^96. The result is the high
                 half of T + L·(2^256 + 2^192 − 2^224 + 2^96), and is below 2P.
    2^255 − 19   2^256 is 38, so with H as the high half the result is H + L + H + 4H + 32H. It has
                 five bits too many, which the `Corrector` folds.

The terms are taken from where L's digits stand, so the digits of one product move in step: only
as another comes, until the last has. Any other digit goes straight through, unchanged.
"""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed, wire
from litegf.gateware.mpint.arithmetic import add, gated, mask, piped
from litegf.gateware.mpint.operations import DIGIT_BITS, FORM
from litegf.gateware.mpint.steps import TAG

STAGES = 4
# A job's last digit takes the bits above it along.
TOP_BITS = 5
_HALF = DIGIT_BITS // 2
_COPIED_BITS = 24


class Reducer(wiring.Component):
    """Each tag is a cycle ahead of its digit, so that whatever steers a digit is a register."""

    def __init__(self) -> None:
        super().__init__(
            {
                "form": In(FORM),
                "tag": In(TAG),
                "digit": In(DIGIT_BITS + 1),
                "reduced_tag": Out(TAG),
                "reduced": Out(DIGIT_BITS + TOP_BITS),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        tags, moves = self._steer(m)
        sums = [Signal.like(self.reduced, reset_less=True, name=f"sum_{i}") for i in range(STAGES)]
        p256, folds = self.form.p256, self.form.folds

        # The digit of L that has just left, and for P-256 the two before it.
        low, is_low = sums[-1][:DIGIT_BITS], tags[-1].special & ~tags[-1].result
        any_low, quotient = mask(m, is_low, DIGIT_BITS), mask(m, is_low & p256, DIGIT_BITS)
        with m.If(moves[-1]):
            older = piped(m, Mux(quotient[-1], low, 0))
            oldest = piped(m, older)

        # The digit of H that went into each adder.
        is_high = piped(m, self.tag.special & self.tag.result & folds)
        highs = [Mux(is_high, self.digit[:DIGIT_BITS], 0)]
        for move in moves[:-1]:
            with m.If(move):
                highs.append(piped(m, highs[-1]))

        chained, final = ([piped(m, tag[name]) for tag in tags] for name in ("chained", "final"))

        def shifted_high(stage: int, shift: int) -> Value:
            with m.If(moves[stage]):
                spilt = piped(m, Mux(final[stage], 0, highs[stage][-shift:]))
            return Cat(spilt, highs[stage])

        negated = Cat(~oldest[_HALF:], ~older[:_HALF], Const(-1, TOP_BITS))
        subtracts = mask(m, p256, len(negated))
        terms = [
            low & any_low,
            low & quotient | highs[1],
            negated & subtracts | shifted_high(2, 2),
            Cat(older[_HALF:], low[:_HALF] & quotient[_HALF:]) | shifted_high(3, 5),
        ]
        for stage, (before, total) in enumerate(zip([self.digit, *sums], sums, strict=False)):
            plain, term = (
                Cat(each[:DIGIT_BITS], gated(each[DIGIT_BITS:], final[stage]))
                for each in (before, terms[stage])
            )
            carry = Mux(chained[stage], total[DIGIT_BITS], subtracts[0] if stage == 2 else 0)
            coming = wire(m, add(plain, term, carry))
            with m.If(moves[stage]):
                m.d.sync += total.eq(coming)

        # The lowest bits go on to another whole carry chain, so they get registers near that one.
        copied = piped(m, coming[:_COPIED_BITS])
        m.d.comb += self.reduced.eq(Cat(copied, sums[-1][_COPIED_BITS:]))
        m.d.comb += self.reduced_tag.eq(tags[-1])
        return m

    def _steer(self, m: Module) -> tuple[list[data.View], list[Value]]:
        """The tags before each adder and after the last; and, a cycle later, which adders move."""
        tags = [self.tag, *(Signal(TAG, name=f"tag_{stage}") for stage in range(STAGES))]
        unfinished = Signal(STAGES)  # the stages with a digit of a product that is still coming
        with m.If(self.tag.special):
            m.d.sync += unfinished.eq(Mux(self.tag.final, 0, Cat(1, unfinished)))
        moves = [self.tag.special | ~waits for waits in unfinished]
        for stage, move in enumerate(moves):
            with m.If(move):
                m.d.sync += tags[stage + 1].eq(tags[stage])
                if stage:
                    with m.If(~moves[stage - 1]):
                        m.d.sync += tags[stage + 1].eq(0)
        return tags, [delayed(m, move) for move in moves]
