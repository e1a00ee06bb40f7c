"""Pipelined sums and differences mod q, on words of one lane or two."""

from amaranth import C, Cat, Module, Mux, Signal, Value

from litegf.gateware.lattice.rings import CELL_BITS, DSA, KEM, LANE_BITS, VALUE_BITS

SUBTRACT_CYCLES, ADD_CYCLES = 2, 3


def staged(m: Module, value: Value, cycles: int = 1) -> Value:
    """`value` behind so many registers with no reset, which a DSP can take in."""
    for _ in range(cycles):
        register = Signal(value.shape(), reset_less=True, name="stage")
        m.d.sync += register.eq(value)
        value = register
    return value


def masked(value: Value, keep: Value) -> Value:
    return Mux(keep, value, 0)


def lanes(word: Value) -> tuple[Value, Value]:
    return word[:LANE_BITS], word[LANE_BITS:CELL_BITS]


def modulus(dsa: Value) -> Value:
    return Mux(dsa, DSA.modulus, KEM.modulus)


def _moduli(dsa: Value) -> Value:
    return Mux(dsa, DSA.modulus, C(KEM.in_each_lane(KEM.modulus), CELL_BITS))


def _parted(word: Value, between: Value) -> Value:
    """A bit between the lanes passes a carry on, or stops it."""
    low, high = lanes(word)
    return Cat(low, between, high)


def _joined(parted: Value) -> Value:
    return Cat(parted[:LANE_BITS], parted[LANE_BITS + 1 : CELL_BITS + 1])


def negate(m: Module, word: Value, dsa: Value) -> Value:
    """After a cycle, from 1 to q in each lane."""
    return staged(m, (_moduli(dsa) - word)[:CELL_BITS])


def subtract(m: Module, a: Value, b: Value, dsa: Value) -> Value:
    """A lane of `b` may also be q."""
    raw = staged(m, _parted(a, ~dsa) - _parted(b, C(0, 1)))
    low, high = lanes(_moduli(dsa))
    owed = Cat(masked(low, Mux(dsa, raw[-1], ~raw[LANE_BITS])), masked(high, raw[-1]))
    return staged(m, _joined(_parted(_joined(raw), dsa) + _parted(owed, C(0, 1))))


def add(m: Module, a: Value, b: Value, dsa: Value) -> Value:
    return subtract(m, staged(m, a), negate(m, b, dsa), dsa)


def difference(m: Module, a: Value, b: Value, dsa: Value) -> tuple[Value, Value]:
    """Of single coefficients: a − b mod q after two cycles, and whether a < b after one."""
    raw = staged(m, a - b)
    return staged(m, (raw + masked(modulus(dsa), raw[-1]))[:VALUE_BITS]), raw[-1]
