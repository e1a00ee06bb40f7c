"""The curves over prime fields as C initialisers, with the tables of their generators' multiples.

firmware/lib/fp/signed_digits.h says how a table is used.
"""

from functools import cache

from litegf.gateware.catalogue.curves import (
    EDWARDS25519,
    PRIME_CURVES,
    EdwardsCurve,
    Point,
    PrimeCurve,
)
from litegf.gateware.core import Constant
from litegf.gateware.fabric.port import WORD_BITS

_TEETH = 4
_NAMES = 3  # of a curve, at most


def _comb(curve: PrimeCurve | EdwardsCurve, bits: int) -> list[Point]:
    """With teeth T[j] = 2^(j·bits/4)·G, entry e is T[3] ± T[2] ± T[1] ± T[0], by the bits of e."""
    teeth = [(curve.x, curve.y)]
    while len(teeth) < _TEETH:
        point = teeth[-1]
        for _ in range(bits // _TEETH):
            point = curve.add(point, point)
        teeth.append(point)
    entries = [teeth.pop()]
    for tooth in teeth:
        entries = [curve.add(e, term) for term in (curve.negate(tooth), tooth) for e in entries]
    return entries


def _montgomery(modulus: int, bits: int) -> tuple[int, ...]:
    """A modulus with what opens its field: −1/P mod R, and R² mod P."""
    return modulus, pow(-modulus, -1, 1 << bits), pow(4, bits, modulus)


def _rows(curve: PrimeCurve | EdwardsCurve, bits: int) -> list[int]:
    """The comb as mpint's programs take it: x and y in Montgomery form, or Edwards points that
    are prepared, with Z = 1/2."""
    entries: list[tuple[int, ...]]
    if isinstance(curve, PrimeCurve):
        entries = [(x << bits, y << bits) for x, y in _comb(curve, bits)]
    else:
        half = pow(2, -1, curve.p)
        entries = [((y + x) * half, (y - x) * half, curve.d * x * y) for x, y in _comb(curve, bits)]
    return [n % curve.p for row in zip(*entries, strict=True) for n in row]


def _numbers(curve: PrimeCurve | EdwardsCurve, *own: int) -> Constant:
    """The words of p, the order, the curve's `own` numbers, and then the comb's rows."""
    bits = -(-curve.p.bit_length() // WORD_BITS) * WORD_BITS
    p = _montgomery(curve.p, bits) if isinstance(curve, PrimeCurve) else (curve.p,)
    numbers = [*p, *_montgomery(curve.order, bits), *own, *_rows(curve, bits)]
    return tuple(
        n >> low & (1 << WORD_BITS) - 1 for n in numbers for low in range(0, bits, WORD_BITS)
    )


def _check(curve: PrimeCurve) -> None:
    """What lib/ec relies on: for its doublings, inverses, roots and exceptional cases."""
    full = 1 << 8 * curve.size
    fits = full * 3 // 4 < curve.order < curve.p and curve.order % 2**WORD_BITS != 1
    if not (curve.a in (0, -3) and curve.p % 4 == 3 and fits):
        raise ValueError(f"the library of prime curves can't take {curve.name}")


@cache
def constants() -> dict[str, Constant]:
    """Each becomes the macro `LGF_CURVE_<KEY>`."""
    found: dict[str, Constant] = {}
    for curve in PRIME_CURVES:
        _check(curve)
        key = curve.names[0].replace("-", "").upper()
        found |= {
            f"{key}_NAME": curve.names[0],
            f"{key}_SIZE": curve.size,
            f"{key}_A": curve.a,
            f"{key}_NUMBERS": _numbers(curve, curve.b),
        }
    root_of_minus_one = pow(2, (EDWARDS25519.p - 1) // 4, EDWARDS25519.p)
    return found | {
        "NAMES": tuple(
            tuple(name.lower() for name in (curve.names * _NAMES)[:_NAMES])
            for curve in PRIME_CURVES
        ),
        "EDWARDS25519_NUMBERS": _numbers(EDWARDS25519, EDWARDS25519.d, root_of_minus_one),
    }
