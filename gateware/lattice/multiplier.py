"""Exact products mod q, or rounded quotients by q: two a cycle for ML-KEM, and one for ML-DSA.

    1 to 5    The product, plus q/2 where it rounds.
    6, 7      Barrett's estimate of the quotient, which is right or too small by 1.
    8, 9      The remainder, below 2q.
    10, 11    Both are put right.
    12, 13    One is chosen. A quotient that has reached `wrap_at` becomes 0.

Compress_d is the rounded quotient of 2^d x. So are HighBits and Power2Round: their step divides
q − 1, and x (q − 1) / step / q falls just short of each tie, which thus rounds down as they ask.
"""

from typing import NamedTuple

from amaranth import Array, C, Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.lattice.modular import lanes, masked, staged
from litegf.gateware.lattice.rings import CELL_BITS, DSA, KEM, LANE_BITS, VALUE_BITS

LATENCY = 13
_DSP_BITS = 17  # of a DSP's narrow operand, without its sign


class _Division(NamedTuple):
    remainder: Value
    quotient: Value


class Multiplier(wiring.Component):
    """All but `a` and `b` must be steady."""

    def __init__(self) -> None:
        operands = {"a": In(CELL_BITS), "b": In(CELL_BITS), "wrap_at": In(LANE_BITS)}
        modes = dict.fromkeys(("dsa", "rounds", "wraps"), In(1))
        super().__init__({**operands, **modes, "result": Out(CELL_BITS)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        low, high = (
            _kem(m, a, b, self.rounds) for a, b in zip(lanes(self.a), lanes(self.b), strict=True)
        )
        whole = _dsa(m, self.a[:VALUE_BITS], self.b[:VALUE_BITS], self.rounds)
        remainders = Mux(self.dsa, whole.remainder, Cat(low.remainder, high.remainder))
        quotients = Mux(self.dsa, whole.quotient, Cat(low.quotient, high.quotient))
        chosen = staged(m, Mux(staged(m, self.rounds), quotients, remainders))
        reached = [each.quotient == self.wrap_at for each in (low, high, whole)]
        kept = [staged(m, ~(self.wraps & Mux(self.dsa, reached[2], lane))) for lane in reached[:2]]
        m.d.comb += self.result.eq(staged(m, Cat(map(masked, lanes(chosen), kept))))
        return m


def _product(m: Module, a: Value, b: Value) -> Value:
    """A DSP takes in up to two registers before it, and must leave the one before those."""
    return staged(m, staged(m, a, 2) * staged(m, b, 2))


def _kem(m: Module, a: Value, b: Value, rounds: Value) -> _Division:
    q, bits = KEM.modulus, LANE_BITS + 1
    # Kept, or yosys would move this register from its own DSP into the next.
    product = Signal(CELL_BITS, reset_less=True, attrs={"keep": 1})
    m.d.sync += product.eq(_product(m, a, b) + masked(C(q // 2), rounds))
    held = staged(m, product)
    estimate = staged(m, held * ((1 << CELL_BITS) // q), 2)[CELL_BITS : CELL_BITS + LANE_BITS]
    # q is 13 * 2^8 + 1, and only the remainder's bits matter.
    few = estimate[: bits - 8]
    thirteen = Array(C(13 * each % (1 << len(few)), len(few)) for each in range(1 << len(few)))
    multiple = staged(m, Cat(estimate[:8], estimate[8:] + thirteen[few])[:bits])
    remainder = staged(m, (staged(m, held[:bits], 3) - multiple)[:bits])
    return _corrected(m, remainder, staged(m, estimate, 2), q)


def _dsa(m: Module, a: Value, b: Value, rounds: Value) -> _Division:
    q, bits = DSA.modulus, VALUE_BITS + 1
    half = masked(C(q // 2), rounds)
    low = staged(m, (_product(m, a, b[:_DSP_BITS]) + half)[: VALUE_BITS + _DSP_BITS])
    high = staged(m, _product(m, a, b[_DSP_BITS:]))
    product = staged(m, Cat(low[:_DSP_BITS], low[_DSP_BITS:] + high)[: 2 * VALUE_BITS])
    # 2^23 / q is just above 1 + 2^-10 + 7 * 2^-23. These terms keep three bits of fraction.
    eighths, top = product[VALUE_BITS - 3 :], product[-6:]
    least = Array(C(7 * each // 8, len(top)) for each in range(1 << len(top)))[top]
    total = staged(m, eighths + eighths[10:]) + staged(m, least)
    estimate = staged(m, total[3 : 3 + VALUE_BITS])
    # q is 2^23 - 2^13 + 1.
    partial = staged(m, (staged(m, product[:bits], 2) - estimate)[:bits])
    late = staged(m, estimate[:LANE_BITS])
    upper = partial[13:] + Cat(late[:10], late[10] ^ late[0])
    return _corrected(m, staged(m, Cat(partial[:13], upper)[:bits]), staged(m, late), q)


def _corrected(m: Module, remainder: Value, estimate: Value, q: int) -> _Division:
    less = staged(m, remainder - q)
    was_right = less[-1]
    return _Division(
        staged(m, Mux(was_right, staged(m, remainder), less)[: q.bit_length()]),
        staged(m, (staged(m, estimate) + ~was_right)[:LANE_BITS]),
    )
