"""The Viterbi decoder's 64 states, which all move on in one cycle."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.channel.conventions import FREE_DISTANCE, GENERATORS, STATES
from litegf.gateware.expressions import wire

# Two paths that meet differ by no more than the free distance in symbols of the highest level. So
# metrics may wrap, and the sign of their difference is still right.
METRIC_BITS = 7
MAX_LEVEL = ((1 << METRIC_BITS - 1) - 1) // FREE_DISTANCE

# A symbol: the bit that it seems to be, and what it costs to take it for the other.
SYMBOL = data.StructLayout({"level": range(MAX_LEVEL + 1), "bit": 1})
PAIR = data.ArrayLayout(SYMBOL, 2)


class Trellis(wiring.Component):
    """A *branch* is seven bits: the state that it enters, and below that the bit that it drops.

    The registers hold the branches' metrics, not the states'. So a cycle compares first, and the
    choice shares a LUT with the addition that follows it.

    `symbols` are by generator. A cycle after each `valid`, `step` is high. Once two steps have
    passed, `decisions` has the bit that each state's best branch dropped at those symbols.
    """

    def __init__(self) -> None:
        super().__init__(
            {"valid": In(1), "symbols": In(PAIR), "step": Out(1), "decisions": Out(STATES)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        costs = [Signal(range(2 * MAX_LEVEL + 1), reset_less=True, name="cost") for _ in range(4)]
        for sent, cost in enumerate(costs):
            first, second = (
                Mux(symbol.bit == (sent >> i & 1), 0, symbol.level)
                for i, symbol in enumerate(self.symbols)
            )
            m.d.sync += cost.eq(first + second)
        # A register of its own keeps the reset's logic off so wide a net.
        fresh = Signal(init=1)
        m.d.sync += [fresh.eq(0), self.step.eq(self.valid)]

        branches = [Signal(METRIC_BITS, reset_less=True, name="branch") for _ in range(2 * STATES)]
        decisions, best = [], []
        for zero, one in zip(branches[::2], branches[1::2], strict=True):
            decisions.append(wire(m, _is_less(one, zero), "decision"))
            best.append(wire(m, Mux(decisions[-1], one, zero), "best"))
        chosen = Signal(STATES, reset_less=True)
        with m.If(self.step):
            m.d.sync += chosen.eq(Cat(decisions))
            for number, branch in enumerate(branches):
                sent = sum(
                    (number & taps).bit_count() % 2 << i for i, taps in enumerate(GENERATORS)
                )
                m.d.sync += branch.eq(costs[sent] + best[number % STATES])
        with m.If(fresh):
            m.d.sync += [branch.eq(0) for branch in branches]
        m.d.comb += self.decisions.eq(chosen)
        return m


def _is_less(a: Value, b: Value) -> Value:
    return (a - b)[METRIC_BITS - 1]
