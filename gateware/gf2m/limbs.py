"""Wide polynomials as lists of 64-bit values, which a simulator handles as machine words."""

from collections.abc import Iterable, Sequence

from amaranth import Cat, Const, Module, Signal, Value

from litegf.gateware.clmul import xor_all
from litegf.gateware.expressions import local_register, wire

LIMB_BITS = 64

Limbs = Sequence[Value]  # least significant first; only the last may be short


def widths(bits: int, limb: int = LIMB_BITS) -> list[int]:
    return [min(limb, bits - low) for low in range(0, bits, limb)]


def extract(pieces: Sequence[Value], start: int, bits: int) -> Value:
    """`bits` bits from position `start` of the pieces laid end to end, with zeros all around."""
    parts: list[Value] = [Const(0, min(bits, -start))] if start < 0 else []
    for piece in pieces:
        low, high = max(start, 0), min(start + bits, len(piece))
        if low < high:
            parts.append(piece[low:high])
        start -= len(piece)
    return Cat(*parts, Const(0, bits - sum(map(len, parts))))


def window(pieces: Sequence[Value], start: int, bits: int) -> Limbs:
    """As `extract`, for any number of bits."""
    return [extract(pieces, start + LIMB_BITS * i, width) for i, width in enumerate(widths(bits))]


def register(m: Module, value: Value) -> Signal:
    """For data, which a reset flushes out."""
    held = Signal(len(value), reset_less=True)
    m.d.sync += held.eq(value)
    return held


def lut(m: Module, value: Value) -> Signal:
    """A wire at which a LUT must end. Left alone, ABC splits wide logic into more and smaller
    LUTs, in chains as long as the control logic's, and each link is a slow net."""
    kept = Signal(len(value), attrs={"keep": 1})
    m.d.comb += kept.eq(value)
    return kept


def masks(m: Module, control: Value, bits: int, *, by_column: bool) -> Limbs:
    """A control bit, a cycle late, for each of so many bits. A net that spanned them all would be
    slow, so each eight have a register of their own.

    A multiplier of digits makes the placer put the same column of every limb together, and they
    can then share theirs.
    """

    def mask(width: int) -> Value:
        return wire(m, Cat(local_register(m, control).replicate(n) for n in widths(width, 8)))

    if not by_column:
        return [mask(width) for width in widths(bits)]
    shared = mask(min(bits, LIMB_BITS))
    return [shared[:width] for width in widths(bits)]


def choose(mask: Value, chosen: Value, other: Value) -> Value:
    """`chosen` where `mask` is set, and `other` elsewhere and above the mask."""
    return Cat((chosen & mask | other & ~mask)[: len(mask)], other[len(mask) :])


def total(m: Module, terms: Iterable[Limbs]) -> Limbs:
    """The sum of polynomials of one width."""
    return [wire(m, xor_all(column)) for column in zip(*terms, strict=True)]


def spread(m: Module, value: Value) -> Value:
    """The square of up to 32 bits: a zero after each. In hardware this is only wiring."""
    value = extract([value], 0, LIMB_BITS)
    for run in (16, 8, 4, 2, 1):
        mask = sum(1 << bit for bit in range(LIMB_BITS) if bit // run % 2 == 0)
        low = sum(1 << bit for bit in range(LIMB_BITS) if bit // run % 4 == 0)
        moved = (value & (mask & ~low) >> run).shift_left(run)[:LIMB_BITS]
        value = wire(m, value & low | moved)
    return value
