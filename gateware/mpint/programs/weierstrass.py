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


def _begin_twice() -> Iterator[Steps]:
    """With m = 3X² + aZ⁴ and s = 4XY², the double is (m² − 2s, m(3s − m²) − 8Y⁴, 2YZ)."""
    yield when(FLAG, copy(ZZ, ZERO))
    yield [add(B, X, ZZ), sub(A, X, ZZ), add(D, X, X), add(C, Y, Y)]
    yield [mul(A, A, B), mul(E, C, Y), add(B, A, A), mul(Z, Z, C)]
    yield [add(A, A, B), mul(D, D, E)]  # m and s
    yield [sqr(H, A), sqr(ZZ, Z)]


def _twice() -> Iterator[Steps]:
    yield call(_begin_twice())
    yield [add(G, D, D), sub(D, D, H), sqr(F, E), add(D, D, G), sub(X, H, G), add(F, F, F)]
    yield [mul(Y, A, D), sub(Y, Y, F)]


def _add() -> Iterator[Steps]:
    """Adds (U, V, W), or its negative if the condition holds.

    Both points go over one denominator, where their coordinates differ by h and r. The sum is then
    (r² − h³ − 2Xh², r(Xh² − that) − Yh³, Zh). Equal points give (0, 0, 0), and opposite ones Z = 0
    alone.
    """
    yield [mul(G, Z, ZZ), sub(H, ZERO, V), sqr(E, W), mul(C, U, ZZ), select(H, V, H)]
    yield [mul(Y, Y, W), mul(X, X, E), mul(Y, Y, E)]
    yield [sub(C, C, X), mul(B, H, G), sqr(A, C), mul(Z, Z, W)]
    yield call(_end_add())


def _end_add() -> Iterator[Steps]:
    """From h in C, h² in A, and the other point's Y in B."""
    yield sub(B, B, Y)  # r
    yield [mul(D, X, A), sqr(E, B), mul(A, A, C), sub(E, E, D), mul(Z, Z, C)]
    yield [add(F, A, D), sub(D, D, E), mul(Y, Y, A), add(D, D, F), sqr(ZZ, Z)]
    yield [mul(D, D, B), sub(X, E, F), sub(Y, D, Y)]


def _twice_and_add_affine() -> Iterator[Steps]:
    """`_twice`, and `_add` for W = 1, where each fills the other's waits."""
    yield call(_begin_twice())
    yield [sub(B, ZERO, V), sqr(F, E), add(G, D, D), sub(D, D, H), mul(C, U, ZZ), add(D, D, G)]
    yield [sub(X, H, G), mul(G, Z, ZZ), add(F, F, F), sub(C, C, X), select(V, V, B)]
    yield [mul(Y, A, D), mul(B, V, G), sub(Y, Y, F), sqr(A, C)]
    yield call(_end_add())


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
    doubled, entry = repeat(doublings, _twice()), [NEXT_DIGIT, _recall(U, rows)]
    step: Steps = [entry, _twice_and_add_affine()] if rows == 2 else [doubled, entry, call(_add())]
    yield repeat(COUNT, step)
    yield [doubled, entry, call(_add_any())]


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
