"""An S-box that computes, in GF(256) as a plane over its subfield GF(16).

With a conjugate pair y and y' whose sum is 1, a byte is h·y + l·y'. Its inverse is
(l·y + h·y') / n, and the norm n = h·l + (h + l)²·y·y' has only four bits.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from amaranth import Array, Cat, Const, Module, Signal, Value

from litegf.gateware.aesgcm.fips197 import AFFINE_CONSTANT, POLYNOMIAL, affine_map
from litegf.gateware.expressions import wire
from litegf.gateware.linear import combine, image, invert, map_each, split, tabulate
from litegf.gateware.polynomial import product, remainder


def _times(*factors: int) -> int:
    return reduce(lambda a, b: remainder(product(a, b), POLYNOMIAL), factors, 1)


# A root of x⁴ + x + 1, and y. Of all such choices, these make the two changes of basis lightest.
_ROOT, _Y = 0xE0, 0xA2
_POWERS = tuple(_times(*[_ROOT] * i) for i in range(4))
_LEAVE = tuple(_times(power, y) for y in (_Y, _Y ^ 1) for power in _POWERS)
_NIBBLES = {image(_POWERS, nibble): nibble for nibble in range(16)}


def _on_nibbles(function: Callable[[int], int]) -> Callable[[int], int]:
    return lambda nibble: _NIBBLES[function(image(_POWERS, nibble))]


_MATRIX = [tabulate(_on_nibbles(partial(_times, power)), 4) for power in _POWERS]
_SCALED_SQUARE = tabulate(_on_nibbles(lambda a: _times(a, a, _Y, _Y ^ 1)), 4)
_RECIPROCALS = list(map(_on_nibbles(lambda a: _times(*[a] * 14)), range(16)))
_ENTER, _FINISH = invert(_LEAVE), tuple(map(affine_map, _LEAVE))


def substitute_in_tower(m: Module, values: Sequence[Value], *, when: Value) -> list[Value]:
    """As `substitute`."""

    def columns(nibble: Value) -> list[Value]:
        return split(wire(m, map_each(_MATRIX, nibble.replicate(4))), 4)

    def compute(byte: Value) -> Value:
        pair, held, reciprocal = wire(m, map_each([_ENTER], byte)), Signal(8), Signal(4)
        high, low = split(pair, 4)
        norm = wire(m, combine(columns(high), low) ^ map_each([_SCALED_SQUARE], high ^ low))
        with m.If(when):
            m.d.sync += [
                held.eq(pair),
                reciprocal.eq(Array(Const(each, 4) for each in _RECIPROCALS)[norm]),
            ]
        scale = columns(reciprocal)
        inverse = wire(m, Cat(combine(scale, half) for half in reversed(split(held, 4))))
        return map_each([_FINISH], inverse) ^ AFFINE_CONSTANT

    return [wire(m, Cat(map(compute, split(value, 8))), "substituted") for value in values]
