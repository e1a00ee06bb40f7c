"""CSIDH's inner loops: Montgomery's x-only formulas, and the products of an isogeny.

A point is a pair of registers, X and then Z. The formulas take it as its *wings*, X + Z and X − Z.
Spreading the wings again gives the point back. firmware/lib/csidh/isogeny.c has the rest.
"""

from collections.abc import Iterator

from litegf.gateware.fabric.sequencer import Steps, call, repeat
from litegf.gateware.mpint.programs.language import (
    COUNT,
    NEXT_BIT,
    ONE,
    add,
    mul,
    select,
    sqr,
    sub,
    swap,
)

A24, C24 = range(2)
KERNEL, POINT_0, POINT_1, PRODUCTS, IMAGE_0, IMAGE_1, LAST_CENTRE, WINGS, STEP = range(2, 20, 2)
SHARED, FOR_U, FOR_V, CROSSED, T0, T1, T2 = range(STEP + 2, ONE)
# In an isogeny. The points' registers then hold their wings' squares.
CENTRE, MIXED = KERNEL, A24
# In a multiple: the point, two multiples' wings whose difference it is, and the result.
DROPPED, BASE, SMALL, LARGE, MULTIPLE = range(LAST_CENTRE, T0, 2)
SHARED_WITH_C = (
    "A24 C24 KERNEL POINT_0 POINT_1 PRODUCTS IMAGE_0 LAST_CENTRE WINGS STEP SHARED FOR_U FOR_V "
    "CROSSED T0 BASE MULTIPLE"
)


def _spread(wings: int, point: int) -> list[int]:
    return [sub(wings + 1, point, point + 1), add(wings, point, point + 1)]


def _twice_small() -> Iterator[Steps]:
    yield sqr(T0, SMALL + 1)
    yield sqr(T1, SMALL)
    yield mul(T2, T0, C24)
    yield sub(T0, T1, T0)
    yield mul(MULTIPLE, T2, T1)
    yield mul(T1, T0, A24)
    yield add(T1, T1, T2)
    yield mul(MULTIPLE + 1, T1, T0)


def _sum(
    result: int, wings: int, others: int, difference: int, *meanwhile: Steps
) -> Iterator[Steps]:
    """Of two points with a known difference. It waits twice, after its last use of the wings."""
    yield [mul(T2, wings, others + 1), mul(T0, wings + 1, others), meanwhile[:1]]
    yield [add(T1, T0, T2), sub(T2, T0, T2), meanwhile[1:]]
    yield [
        sqr(T1, T1),
        sqr(T2, T2),
        mul(result, T1, difference + 1),
        mul(result + 1, T2, difference),
    ]


def _one_and_two() -> Steps:
    return [_spread(SMALL, BASE), call(_twice_small()), _spread(LARGE, MULTIPLE)]


def csidh_ladder() -> Iterator[Steps]:
    """MULTIPLE = BASE times a 1 and then `count` bits, which the scalar has as their changes from
    bit to bit, between two zeros. Overwrites no register below BASE."""
    exchange = [NEXT_BIT, swap(SMALL, LARGE), swap(SMALL + 1, LARGE + 1)]
    step: Steps = [
        _sum(MULTIPLE, SMALL, LARGE, BASE),
        _spread(LARGE, MULTIPLE),
        call(_twice_small()),
    ]
    yield call(_one_and_two())
    yield repeat(COUNT, exchange, step, _spread(SMALL, MULTIPLE))
    yield [exchange, _spread(MULTIPLE, SMALL)]


def csidh_chain() -> Iterator[Steps]:
    """MULTIPLE = BASE times the end of a chain of `count` steps, from the multiples (1, 2).

    Each adds the two, and drops the smaller for a 1 bit or the larger for a 0.
    """
    drop = [select(DROPPED + i, LARGE + i, SMALL + i) for i in range(2)]
    keep = [select(SMALL + i, SMALL + i, LARGE + i) for i in range(2)]
    difference = _spread(BASE, DROPPED)
    yield call(_one_and_two())
    yield repeat(
        COUNT,
        NEXT_BIT,
        _sum(MULTIPLE, SMALL, LARGE, BASE, drop, keep[0]),
        [keep[1], difference[0], _spread(LARGE, MULTIPLE), difference[1]],
    )


U, V = WINGS, WINGS + 1


def _neighbours() -> Iterator[Steps]:
    """U and V become the products of the centre's neighbours' wings, once T0 is added to each."""
    yield [sqr(T1, U), sqr(T2, V), mul(V, T1, FOR_V), add(T0, T1, T2), mul(U, T2, FOR_U)]
    yield mul(T0, T0, SHARED)


def _gather_curve() -> Iterator[Steps]:
    yield [call(_neighbours()), add(U, U, T0), add(V, V, T0)]
    yield [mul(PRODUCTS, PRODUCTS, U), mul(PRODUCTS + 1, PRODUCTS + 1, V)]


def _gather_all() -> Iterator[Steps]:
    yield [mul(CROSSED, U, V), call(_neighbours()), mul(T2, CROSSED, MIXED)]
    yield [add(V, V, T0), add(U, U, T0)]
    for i, (point, image) in enumerate(((POINT_0, IMAGE_0), (POINT_1, IMAGE_1))):
        yield [mul(T0, V, point), mul(T1, U, point + 1)]
        yield [mul(T2, CROSSED, MIXED + i)] if i else []
        yield [add(T0, T0, T1), mul(PRODUCTS + i, PRODUCTS + i, WINGS + i)]
        yield [
            add(T1, T0, T2),
            sub(T2, T0, T2),
            mul(image, image, T1),
            mul(image + 1, image + 1, T2),
        ]


def _centres(gather: Steps) -> Steps:
    gathered = call(gather)
    after = call(_sum(CENTRE, WINGS, STEP, LAST_CENTRE), _spread(LAST_CENTRE, WINGS))
    return [repeat(COUNT, after, gathered, _spread(WINGS, CENTRE)), gathered]


def csidh_curve() -> Steps:
    """Multiplies PRODUCTS by the factors of `count` + 1 centres, from that in WINGS."""
    return _centres(_gather_curve())


def csidh_points() -> Steps:
    """Likewise, and the images too."""
    return _centres(_gather_all())


PROGRAMS = (csidh_ladder, csidh_chain, csidh_curve, csidh_points)
