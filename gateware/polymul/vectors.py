"""Known answers of `polymul`."""

from collections.abc import Iterator

from litegf.gateware import polynomial
from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.fabric.steps import Load, Request, Step, Store, words
from litegf.gateware.polymul import Memory, Mode, Polymul
from litegf.gateware.polymul import operations as ops


def vectors(core: Polymul) -> Iterator[Step]:
    """A product mod x^P + 1, of a few whole words where the build has room."""
    p = min(core.max_bits, 5 * WORD_BITS)
    a, b = (pow(base, p, 1 << p) for base in (3, 7))
    count, size = -(-p // WORD_BITS), WORD_BITS // 8
    yield Request(ops.LENGTH, p)
    for memory, value in ((Memory.A, a), (Memory.B, b)):
        start = core.offset(memory)
        yield from (Store(start + size * i, word) for i, word in enumerate(words(value, count)))
    yield Request(ops.MULTIPLY, Mode.CYCLIC)
    product = polynomial.remainder(polynomial.product(a, b), 1 << p | 1)
    for i, word in enumerate(words(product, p // WORD_BITS)):
        yield Load(core.offset(Memory.RESULT) + size * i, word)
    # The window's bits from P up have no meaning.
    for i in range(p - (p % WORD_BITS or 1), p):
        yield Request(ops.FLIP_BIT, Memory.RESULT, i, gives=product >> i & 1)
