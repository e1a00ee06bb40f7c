"""CSIDH from its definition, with affine points and one isogeny at a time. For small primes."""

import math
from collections.abc import Sequence

Point = tuple[int, int] | None


def modulus(primes: Sequence[int]) -> int:
    return 4 * math.prod(primes) - 1


def is_supersingular(a: int, p: int) -> bool:
    """Counts the points."""
    symbols = (pow(x**3 + a * x * x + x, (p - 1) // 2, p) for x in range(p))
    return (a * a - 4) % p != 0 and sum(s if s <= 1 else -1 for s in symbols) == 0


def _add(first: Point, second: Point, a: int, p: int) -> Point:
    if first is None or second is None:
        return first or second
    (x1, y1), (x2, y2) = first, second
    if x1 != x2:
        slope = (y2 - y1) * pow(x2 - x1, -1, p)
    elif (y1 + y2) % p:
        slope = (3 * x1 * x1 + 2 * a * x1 + 1) * pow(2 * y1, -1, p)
    else:
        return None
    x3 = (slope * slope - a - x1 - x2) % p
    return x3, (slope * (x1 - x3) - y1) % p


def _kernel_point(a: int, degree: int, p: int) -> Point:
    for x in range(1, p):
        square = (x**3 + a * x * x + x) % p
        y = pow(square, (p + 1) // 4, p)
        if y * y % p == square:
            point: Point = None
            for bit in f"{(p + 1) // degree:b}":
                point = _add(_add(point, point, a, p), (x, y) if bit == "1" else None, a, p)
            if point:
                return point
    raise AssertionError("the curve has no point of that order")


def _step(a: int, degree: int, p: int) -> int:
    generator, total, product = _kernel_point(a, degree, p), 0, 1
    point: Point = None
    while point := _add(point, generator, a, p):
        total += point[0] - pow(point[0], -1, p)
        product = product * point[0] % p
    return product * (a - 3 * total) % p


def action(primes: Sequence[int], exponents: Sequence[int], a: int = 0) -> int:
    """A negative step is a positive one on the twist, whose coefficient is -A."""
    p = modulus(primes)
    for degree, exponent in zip(primes, exponents, strict=False):
        sign = 1 if exponent > 0 else -1
        for _ in range(abs(exponent)):
            a = sign * _step(sign * a % p, degree, p) % p
    return a
