"""Linear maps over GF(2), as networks of XOR gates.

In a small field, multiplying by a constant and changing the basis are both linear. A *map* is given
by the images of an element's bits, lowest first.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import xor

from amaranth import Cat, Const, Value

from litegf.gateware.clmul import xor_all

Map = tuple[int, ...]

LUT_INPUTS = 6
# A simulator is fastest on values that fit in a machine word.
_WORD_BITS = 64


def image(mapping: Map, number: int) -> int:
    return reduce(xor, (column for i, column in enumerate(mapping) if number >> i & 1), 0)


def tabulate(function: Callable[[int], int], bits: int) -> Map:
    """The map of a linear function."""
    return tuple(function(1 << i) for i in range(bits))


def invert(mapping: Map) -> Map:
    """Raises ValueError if the images are not independent."""
    pairs = [(column, 1 << i) for i, column in enumerate(mapping)]
    for bit in range(len(pairs)):
        pivot = next((pair for pair in pairs[bit:] if pair[0] >> bit & 1), None)
        if pivot is None:
            raise ValueError("the map has no inverse")
        pairs.remove(pivot)
        pairs = [(a ^ pivot[0], b ^ pivot[1]) if a >> bit & 1 else (a, b) for a, b in pairs]
        pairs.insert(bit, pivot)
    return tuple(origin for _, origin in pairs)


def split(packed: Value, bits: int) -> list[Value]:
    """The elements that lie side by side in `packed`, lowest first."""
    return [packed[i : i + bits] for i in range(0, len(packed), bits)]


def map_each(mappings: Sequence[Map], packed: Value) -> Value:
    """Each element of `packed` under its own map.

    It adds up the matrices' diagonals: a shift and a mask serve a whole word of elements at once.
    """
    if not mappings:
        return Const(0, 0)
    bits = len(mappings[0])
    together = max(1, _WORD_BITS // bits)
    words = []
    for start in range(0, len(mappings), together):
        group = mappings[start : start + together]
        word = packed[start * bits : (start + len(group)) * bits]
        terms = []
        for shift in range(1 - bits, bits):
            mask = sum(
                (mapping[i] & 1 << i + shift) << place * bits
                for place, mapping in enumerate(group)
                for i in range(max(0, -shift), bits)
            )
            if mask:
                shifted = Cat(word.shift_left(shift), Const(0, bits))[: len(word)]
                terms.append(shifted & Const(mask, len(word)))
        words.append(xor_all(terms or [Const(0, len(word))]))
    return Cat(words)


def partial_sums(columns: Sequence[Value], selectors: Value) -> list[Value]:
    """What `combine` adds up: sums of as many products as fit in a LUT."""
    terms = [c & bit.replicate(len(c)) for c, bit in zip(columns, selectors, strict=True)]
    each = LUT_INPUTS // 2
    return [xor_all(terms[i : i + each]) for i in range(0, len(terms), each)]


def combine(columns: Sequence[Value], selectors: Value) -> Value:
    """The sum of the columns whose bit of `selectors` is 1: a matrix times a vector."""
    return xor_all(partial_sums(columns, selectors))
