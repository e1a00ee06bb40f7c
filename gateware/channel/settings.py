"""The conventions that `configure` changes while the core runs."""

from collections.abc import Callable

from amaranth import Module, Signal, Value
from amaranth.lib import data

from litegf.gateware.channel.conventions import CONVOLUTIONS, RANDOMISERS, Convolution

# With more wrong bits, noise would hold a marker in every thousand bits.
MAX_TOLERANCE = 6

CONVOLUTION = range(len(CONVOLUTIONS))
RANDOMISER = range(len(RANDOMISERS))
TOLERANCE = range(MAX_TOLERANCE + 1)
RANGES = {"convolution": CONVOLUTION, "randomiser": RANDOMISER, "tolerance": TOLERANCE}
# The operand of `configure`.
SETTINGS = data.StructLayout(dict.fromkeys(RANGES, 4))


def looked_up(m: Module, convolution: Value, fact: Callable[[Convolution], int]) -> Signal:
    """A register that holds a fact about the chosen code. It needs a cycle after a change."""
    facts = [int(fact(each)) for each in CONVOLUTIONS]
    register = Signal(max(facts).bit_length(), reset_less=True, name="fact")
    for bit, target in enumerate(register):
        m.d.sync += target.eq(convolution.matches(*(n for n in CONVOLUTION if facts[n] >> bit & 1)))
    return register
