"""The programs in the core's ROM: inversion, the half trace, and a scalar product on a curve."""

from collections.abc import Iterator, Sequence
from functools import cache

from litegf.gateware.fabric.sequencer import Public, Rom, Steps, assemble, call, repeat, when
from litegf.gateware.gf2m import operations as ops
from litegf.gateware.gf2m.microcode import LAYOUT, Action, Micro, paced
from litegf.gateware.gf2m.operations import ROOT, SCALAR, X1, X2, Z1, Z2, X, Y

# These three stand for the registers that the request names, or else for r0 to r2.
D, S, T = range(3)
T1, T2, T3, T4, T5 = range(ROOT + 1, ops.REGISTERS)


def length(degrees: Sequence[int]) -> Public:
    return Public("length", max(degrees).bit_length())


def half_degree(degrees: Sequence[int]) -> Public:
    return Public("half_degree", (max(degrees) // 2).bit_length())


def has_degree(degree: int) -> Public:
    return Public(f"degree_is_{degree}")


def inputs(degrees: Sequence[int], degree: int) -> dict[str, int]:
    """The public inputs that follow from the selected field."""
    flags = {has_degree(each).name: int(each == degree) for each in degrees}
    return {half_degree(degrees).name: degree // 2, **flags}


def add(d: int, s: int, t: int) -> int:
    return Micro(Action.ADD, d, s, t).encode()


def copy(d: int, s: int) -> int:
    return Micro(Action.COPY, d, s).encode()


def square(d: int, s: int, times: int = 1) -> int:
    return Micro(Action.SQUARE, d, s, times).encode()


def square_of_sum(d: int, s: int, t: int) -> int:
    return Micro(Action.SQUARE_OF_SUM, d, s, t).encode()


def multiply(d: int, s: int, t: int) -> int:
    return Micro(Action.MULTIPLY, d, s, t).encode()


def multiply_add(d: int, s: int, t: int) -> int:
    return Micro(Action.MULTIPLY_ADD, d, s, t).encode()


def pause() -> int:
    return Micro(Action.PAUSE).encode()


def next_bit() -> int:
    """All that a secret steers: the sources of what is `chosen`, from the fourth operation on."""
    return Micro(Action.NEXT_BIT, s=SCALAR).encode()


def chosen(word: int) -> int:
    return Micro.decode(word)._replace(conditional=True).encode()


def _itoh_tsujii(degree: int) -> Iterator[int]:
    """With B(k) = S^(2^k − 1), B(j + k) = B(j)^(2^k)·B(k). The bits of m − 1 lead to B(m − 1)."""
    k = 1
    for bit in f"{degree - 1:b}"[1:]:
        yield from (square(T, D, k), multiply(D, D, T))
        if bit == "1":
            yield from (square(D, D), multiply(D, D, S))
        k = 2 * k + int(bit)


def invert(degrees: Sequence[int]) -> Iterator[Steps]:
    yield copy(D, S)
    for degree in degrees:
        chain = _itoh_tsujii(degree)
        yield when(has_degree(degree), chain) if len(degrees) > 1 else chain
    yield square(D, D)


def half_trace(degrees: Sequence[int]) -> Iterator[Steps]:
    yield copy(D, S)
    yield repeat(half_degree(degrees), square(D, D), square(D, D), add(D, D, S))


# A rung of the ladder doubles the chosen point into X1/Z1, and adds the two into X2/Z2. Doubling
# gives (X + Z·b^¼)⁴ / (X·Z)².


def _rung_by_digits(*, koblitz: bool) -> Iterator[int]:
    """López and Dahab's sum, which has the fewest products."""
    yield multiply(T1, X1, Z2)
    yield multiply(T2, X2, Z1)
    if not koblitz:
        yield chosen(multiply(T4, Z1, ROOT))
    yield chosen(multiply(T3, X1, Z1))
    yield chosen(add(X1, X1, Z1 if koblitz else T4))
    yield add(Z2, T1, T2)
    yield square(Z1, T3)
    yield square(X1, X1)
    yield square(Z2, Z2)
    yield square(X1, X1)
    yield multiply(X2, T1, T2)
    yield multiply_add(X2, X, Z2)
    yield next_bit()


def _rung_at_full_width() -> Iterator[int]:
    yield chosen(multiply(T4, Z1, ROOT))
    yield multiply(T1, X1, Z2)
    yield multiply(T2, X2, Z1)
    yield chosen(multiply(T3, X1, Z1))
    yield chosen(square_of_sum(X1, T4, X1))
    yield square_of_sum(Z2, T2, T1)
    yield multiply(T1, T1, T2)
    yield multiply(T5, Z2, X)
    yield next_bit()
    yield square(X1, X1)
    yield square(Z1, T3)
    yield add(X2, T5, T1)


def _koblitz_rung_at_full_width() -> Iterator[int]:
    """Stam's sum, (X1·X2 + Z1·Z2)² / x·(X1·Z2 + X2·Z1)², has the shortest chain: 13 cycles."""
    yield multiply(T1, X1, X2)
    yield multiply(T2, Z1, X2)
    yield chosen(square_of_sum(T5, Z1, X1))
    yield multiply(T3, Z2, X1)
    yield multiply(T4, Z2, Z1)
    yield pause()
    yield next_bit()
    yield chosen(multiply(Z1, X1, Z1))
    yield square_of_sum(T2, T3, T2)
    yield square_of_sum(X2, T4, T1)
    yield multiply(Z2, T2, X)
    yield square(X1, T5)
    yield square(Z1, Z1)


def _put_in_order(first: int, second: int) -> Iterator[int]:
    yield chosen(copy(T1, first))
    yield chosen(copy(second, second))
    yield copy(first, T1)


def ladder(degrees: Sequence[int], steps: int, *, koblitz: bool) -> Iterator[Steps]:
    """The formulas hold at infinity, so it starts there and takes leading zeros like other bits."""
    if steps > 1:
        rung = _rung_by_digits(koblitz=koblitz)
    else:
        rung = _koblitz_rung_at_full_width() if koblitz else _rung_at_full_width()
    yield call(next_bit(), copy(X1, X), add(Z1, X, X), square(X2, X), copy(Z2, X))
    yield repeat(length(degrees), paced(list(rung), steps))
    # A 0 follows the scalar's last bit, so this puts the two points back in order.
    yield call([pause()] * 3, _put_in_order(X1, X2), _put_in_order(Z1, Z2))


def affine(degrees: Sequence[int]) -> Iterator[Steps]:
    """With w = x + X1/Z1, y is w·((X1 + x·Z1)(X2 + x·Z2) + (x² + y)·Z1·Z2) / (x·Z1·Z2) + y."""
    yield multiply(T3, Z1, Z2)
    yield multiply(Z1, Z1, X)
    yield multiply(Z2, Z2, X)
    yield multiply(S, T3, X)
    yield add(Z1, Z1, X1)
    yield add(X2, X2, Z2)
    yield square(T1, X)
    yield add(T1, T1, Y)
    yield multiply(X2, X2, Z1)
    yield multiply(T1, T1, T3)
    yield multiply(X1, X1, Z2)
    yield add(X2, X2, T1)
    yield call(invert(degrees))
    yield multiply(T3, S, D)
    yield multiply(X1, X1, D)
    yield multiply(X2, X2, D)
    yield multiply(T3, T3, X)
    yield add(T1, X1, X)
    yield multiply(T1, T1, X2)
    yield add(Z1, T1, Y)
    # If the next multiple is infinity, that gave (0, y) for (x, x + y). Only then is T3 0, not x.
    yield add(T3, T3, X)
    yield add(X1, X1, T3)
    yield add(Z1, Z1, T3)


@cache
def rom(degrees: tuple[int, ...], steps: int) -> Rom:
    """For fields of these degrees, none of whose products has fewer than so many steps."""
    programs = {
        ops.INVERT: invert(degrees),
        ops.HALF_TRACE: half_trace(degrees),
        ops.LADDER: ladder(degrees, steps, koblitz=False),
        ops.KOBLITZ_LADDER: ladder(degrees, steps, koblitz=True),
        ops.AFFINE: affine(degrees),
    }
    return assemble({each.name: programs[each] for each in ops.PROGRAMS}, width=LAYOUT.size)
