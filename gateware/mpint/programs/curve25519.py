"""X25519's ladder, and multiples on the Edwards curve, in the form 2^255 − 19.

An Edwards point is in the extended coordinates of RFC 8032, section 5.1.4: x = X/Z, y = Y/Z and
xy = T/Z. Its formulas are right for every pair of points. One that is to be added is *prepared*,
as Y + X, Y − X, 2dT and 2Z, and the table has a row for each of these. A scalar's digits are those
of firmware/lib/fp/signed_digits.h.
"""

from collections.abc import Iterator

from litegf.gateware.fabric.sequencer import Steps, call, repeat, when
from litegf.gateware.mpint.programs.language import (
    COUNT,
    FIRST_ENTRY,
    FLAG,
    NEXT_BIT,
    NEXT_DIGIT,
    NEXT_ENTRY,
    ONE,
    ROW,
    add,
    copy,
    mul,
    recall,
    scale,
    select,
    sqr,
    sqr_either,
    stash,
    sub,
    swap,
)

X, Y, Z, T, PLUS, MINUS, TWO_D_T, TWO_Z, A, B, C, D, E, F, G, H, TWO_D, ZERO, KEPT = range(19)
# The ladder's second point, the difference's x, and the curve's constant.
OTHER_X, OTHER_Z, U, A24 = PLUS, MINUS, TWO_Z, TWO_D_T
SHARED_WITH_C = "X Y Z T A B E F H U A24 TWO_D ZERO KEPT"

_SCALAR_BITS = 255


def _extend(d: int, x: int, squarings: int, y: int) -> Iterator[Steps]:
    """d = x^(2^squarings)·y, where d is not y."""
    yield sqr(d, x)
    if squarings > 1:
        yield repeat(squarings - 1, sqr(d, d))
    yield mul(d, d, y)


def _invert() -> Iterator[Steps]:
    """A = Z^(p − 2). In binary, p − 2 is 250 ones and then 01011; the comments count the ones."""
    yield _extend(A, Z, 1, Z)  # 2
    yield _extend(E, Z, 3, A)  # the tail
    yield _extend(B, A, 2, A)  # 4
    yield _extend(C, B, 1, Z)  # 5
    yield _extend(A, C, 5, C)  # 10
    yield _extend(B, A, 10, A)  # 20
    yield _extend(A, B, 5, C)  # 25
    yield _extend(B, A, 25, A)  # 50
    yield _extend(C, B, 50, B)  # 100
    yield _extend(B, C, 25, A)  # 125
    yield _extend(A, B, 125, B)  # 250
    yield _extend(A, A, 5, E)


def _ladder_step() -> Iterator[Steps]:
    """Doubles the first point, or on a 1 the second, into the first. The second is their sum."""
    yield NEXT_BIT
    yield add(C, OTHER_X, OTHER_Z)
    yield sub(D, OTHER_X, OTHER_Z)
    yield add(A, X, Z)
    yield sub(B, X, Z)
    yield sqr_either(F, A, C)
    yield mul(Y, D, A)
    yield sqr_either(G, B, D)
    yield mul(T, C, B)
    yield sub(E, F, G)
    yield mul(X, F, G)
    yield sub(OTHER_Z, Y, T)
    yield scale(H, E, A24)
    yield add(OTHER_X, Y, T)
    yield sqr(OTHER_Z, OTHER_Z)
    yield add(H, H, F)
    yield sqr(OTHER_X, OTHER_X)
    yield mul(OTHER_Z, OTHER_Z, U)
    yield mul(Z, H, E)


def x25519() -> Iterator[Steps]:
    """X = a multiple of U, by an even number of 255 bits.

    The scalar has, from the top, whether each of those bits differs from the one before.
    """
    yield [copy(X, ONE), sub(Z, ONE, ONE), copy(OTHER_X, U), copy(OTHER_Z, ONE)]
    yield repeat(_SCALAR_BITS, _ladder_step())
    yield call(_invert())
    yield mul(X, X, A)


def _finish() -> list[int]:
    """A doubling doesn't read T, so `_WITH_T` follows only where a sum does."""
    return [mul(Y, G, H), mul(X, E, F), mul(Z, F, G)]


_WITH_T = mul(T, E, H)
_NEGATED = sub(C, ZERO, TWO_D_T)


def _begin_twice() -> Iterator[Steps]:
    yield [sqr(B, Y), add(E, X, Y), sqr(A, X), sqr(F, Z), sqr(E, E)]
    yield [add(H, A, B), sub(G, A, B), add(F, F, F), sub(E, H, E), add(F, F, G)]


def _twice() -> Steps:
    return [call(_begin_twice()), _finish()]


def _add() -> Steps:
    """Adds the prepared point, or its negative if the condition holds."""
    return [_NEGATED, mul(Z, Z, TWO_Z), call(_end_add())]


def _end_add() -> Iterator[Steps]:
    yield [select(C, TWO_D_T, C), swap(PLUS, MINUS), sub(A, Y, X), add(B, Y, X)]
    yield [mul(C, T, C), mul(B, B, PLUS), mul(A, A, MINUS)]
    yield [sub(F, Z, C), add(G, Z, C), add(H, B, A), sub(E, B, A)]
    yield [mul(Z, F, G), mul(Y, G, H), mul(X, E, F)]


def _twice_and_add_affine() -> Iterator[Steps]:
    """For a prepared point with 2Z = 1."""
    y, x, z = _finish()
    yield [call(_begin_twice()), y, _WITH_T, _NEGATED, x, z, call(_end_add())]


def _prepare() -> Steps:
    return [mul(TWO_D_T, T, TWO_D), add(PLUS, Y, X), sub(MINUS, Y, X), add(TWO_Z, Z, Z)]


def _stash() -> Steps:
    return [call(_prepare()), (stash(row, PLUS + row) for row in range(4))]


def _recall(rows: int) -> Steps:
    return [recall(PLUS + row, row) for row in reversed(range(rows))]


def _add_entry() -> Steps:
    return [_recall(4), _add()]


def _neutral() -> Steps:
    return [copy(X, ZERO), copy(Y, ONE), copy(Z, ONE), copy(T, ZERO)]


def _add_kept() -> Steps:
    return [_WITH_T, copy(PLUS, KEPT, 4), FIRST_ENTRY, _add()]


def edwards_table() -> Iterator[Steps]:
    """Fills the table with the point's odd multiples, and leaves four times the point."""
    yield [call(_stash()), call(_twice()), _WITH_T, copy(KEPT, X, 4)]
    yield repeat(ROW - 1, call(_add_entry()), _WITH_T, NEXT_ENTRY, call(_stash()), copy(X, KEPT, 4))
    yield call(_twice())


def edwards_times() -> Iterator[Steps]:
    """Keeps the multiple by `count` + 1 digits. `flag` adds the entry of one more, undoubled."""
    yield [call(_neutral()), NEXT_DIGIT, call(_add_entry())]
    yield repeat(COUNT, repeat(4, _twice()), _WITH_T, NEXT_DIGIT, call(_add_entry()))
    yield _WITH_T
    yield when(FLAG, NEXT_DIGIT, call(_add_entry()), _WITH_T)
    yield [call(_prepare()), copy(KEPT, PLUS, 4)]


def edwards_comb() -> Iterator[Steps]:
    """The multiple by `count` digits of a comb, whose points are prepared with 2Z = 1.

    `flag` adds the kept point.
    """
    yield call(_neutral())
    yield repeat(COUNT, NEXT_DIGIT, _recall(3), _twice_and_add_affine())
    yield when(FLAG, _add_kept())


def edwards_affine() -> Steps:
    """Leaves x and y in X and Y, and 1/Z in A."""
    return [call(_invert()), mul(X, X, A), mul(Y, Y, A)]


PROGRAMS = (x25519, edwards_table, edwards_times, edwards_comb, edwards_affine)
