"""The randomiser's sequence, a byte at a time."""

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.channel.conventions import RANDOMISERS, Sequence
from litegf.gateware.channel.settings import RANDOMISER

_KEPT = max(len(sequence.start) for sequence in RANDOMISERS.values())


def continued(sequence: Sequence, bits: list[Value], count: int) -> list[Value]:
    """The bits that follow these, each as a sum of the fewest of them."""
    sums = [{i} for i in range(len(bits))]
    for _ in range(count):
        terms: set[int] = set()
        for lag in sequence.lags:
            terms ^= sums[-lag]
        sums.append(terms)
    return [Cat(bits[i] for i in sorted(terms)).xor() for terms in sums[len(bits) :]]


class Randomiser(wiring.Component):
    """`byte` is the first one from the cycle after `restarts`, and the next after each `steps`."""

    def __init__(self) -> None:
        super().__init__(
            {"chosen": In(RANDOMISER), "restarts": In(1), "steps": In(1), "byte": Out(8)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bits = Signal(_KEPT)
        m.d.comb += self.byte.eq(bits[:8][::-1])
        for number, sequence in enumerate(RANDOMISERS.values()):
            with m.If((self.chosen == number) & self.restarts):
                m.d.sync += bits.eq(Cat(sequence.bits(_KEPT)))
            with m.Elif((self.chosen == number) & self.steps):
                m.d.sync += bits.eq(Cat(bits[8:], continued(sequence, list(bits), 8)))
        return m
