"""Multiples on y² = x³ + ax + b, in Jacobian coordinates. a is −3, or 0 with `flag`.

The sum's formulas fail for equal points, and can't take infinity. A multiple meets neither before
its last step. Until then, the point so far is an even multiple of the base and the digit an odd
one, and the two together are smaller than the order. So every program ends as `ec_add` does.

A scalar's digits are those of firmware/lib/fp/signed_digits.h.
"""

from collections.abc import Iterator

from litegf.gateware.fabric.sequencer import Steps, call, repeat, when
from litegf.gateware.mpint.programs.language import (
    COUNT,
    FLAG,
    NEXT_DIGIT,
    NEXT_ENTRY,
    ONE,
    ROW,
    add,
    copy,
    mul,
    recall,
    select,
    sqr,
    stash,
    sub,
)

# The point, with Z² beside it; the point to add; and the first one's double.
X, Y, Z, ZZ, U, V, W, DOUBLE = range(8)
A, B, C, D, E, F, G, H, ZERO, ASIDE = range(DOUBLE + 3, DOUBLE + 13)
KEPT = ASIDE + 4  # is left alone, like the two after it
SHARED_WITH_C = "X Y Z U DOUBLE A KEPT"


def _twice() -> Iterator[Steps]:
    """With m = 3X² + aZ⁴ and s = 4XY², the double is (m² − 2s, m(3s − m²) − 8Y⁴, 2YZ)."""
    yield when(FLAG, copy(ZZ, ZERO))
    yield sub(A, X, ZZ)
    yield add(B, X, ZZ)
    yield add(C, Y, Y)
    yield add(D, X, X)
    yield mul(A, A, B)
    yield mul(E, C, Y)
    yield add(B, A, A)
    yield mul(Z, Z, C)
    yield mul(D, D, E)  # s
    yield add(A, A, B)  # m
    yield sqr(F, E)
    yield add(G, D, D)
    yield sqr(H, A)
    yield add(D, D, G)
    yield sqr(ZZ, Z)
    yield sub(D, D, H)
    yield add(F, F, F)
    yield sub(X, H, G)
    yield mul(Y, A, D)
    yield sub(Y, Y, F)


def _add(*, affine: bool = False) -> Iterator[Steps]:
    """Adds (U, V, W), or its negative if the condition holds. With `affine`, W is taken to be 1.

    Both points go over one denominator, where their coordinates differ by h and r. The sum is then
    (r² − h³ − 2Xh², r(Xh² − that) − Yh³, Zh). Equal points give (0, 0, 0), and opposite ones Z = 0
    alone.
    """
    yield mul(G, Z, ZZ)
    yield sub(H, ZERO, V)
    yield mul(C, U, ZZ)
    yield select(H, V, H)
    if not affine:
        yield [sqr(E, W), mul(Y, Y, W), mul(X, X, E), mul(Y, Y, E), mul(Z, Z, W)]
    yield call(_add_scaled())


def _add_scaled() -> Iterator[Steps]:
    yield sub(C, C, X)  # h
    yield mul(B, H, G)
    yield sqr(A, C)
    yield sub(B, B, Y)  # r
    yield mul(D, X, A)
    yield mul(A, A, C)
    yield sqr(E, B)
    yield add(F, A, D)
    yield sub(E, E, D)
    yield mul(Z, Z, C)
    yield sub(X, E, F)
    yield mul(Y, Y, A)
    yield sub(D, D, X)
    yield sqr(ZZ, Z)
    yield mul(D, D, B)
    yield sub(Y, D, Y)


def _recall(to: int, rows: int = 3) -> Steps:
    return [recall(to + row, row) for row in (1, 0, 2)[:rows]]


def _stash() -> Steps:
    return [stash(row, X + row) for row in range(3)]


def _start() -> Steps:
    return [sub(ZERO, ONE, ONE), sqr(ZZ, Z)]


def _add_any() -> Iterator[Steps]:
    yield [copy(ASIDE, X, 4), call(_twice()), copy(DOUBLE, X, 3), copy(X, ASIDE, 4)]
    yield call(_add())


def _multiply(doublings: int, rows: int) -> Iterator[Steps]:
    yield [NEXT_DIGIT, _recall(X, rows), sub(A, ZERO, Y), select(Y, Y, A), sqr(ZZ, Z)]
    step: Steps = [repeat(doublings, _twice()), NEXT_DIGIT, _recall(U, rows)]
    yield repeat(COUNT, step, call(_add(affine=rows == 2)))
    yield [step, call(_add_any())]


def ec_add() -> Steps:
    """Adds (U, V, W). If the sum has X = Z = 0, the points were equal, and it is in DOUBLE."""
    return [_start(), call(_add_any())]


def ec_times() -> Iterator[Steps]:
    """The point's multiple by `count` + 2 digits."""
    yield [_start(), _stash(), call(_twice()), copy(U, X, 3), _recall(X), sqr(ZZ, Z)]
    yield repeat(ROW - 1, call(_add()), NEXT_ENTRY, _stash())
    yield _multiply(doublings=4, rows=3)


def ec_comb() -> Iterator[Steps]:
    """The multiple by `count` + 2 digits of a comb, whose x and y are in the table's first rows."""
    yield [sub(ZERO, ONE, ONE), copy(Z, ONE), copy(W, ONE)]
    yield _multiply(doublings=1, rows=2)


PROGRAMS = (ec_add, ec_times, ec_comb)
