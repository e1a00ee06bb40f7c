"""Known answers of `modmul`."""

from collections.abc import Iterator

from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.fabric.steps import A, B, Request, Step, words
from litegf.gateware.modmul import Modmul
from litegf.gateware.modmul import operations as ops
from litegf.gateware.polynomial import product, remainder


def vectors(core: Modmul) -> Iterator[Step]:
    """With x^r in one operand, the factor x^-r cancels."""
    count = -(-core.degree // WORD_BITS)
    for push, value in ((ops.PUSH_A, A), (ops.PUSH_B, B << core.shift)):
        reduced = remainder(value, core.polynomial)
        yield from (Request(push, word) for word in reversed(words(reduced, count)))
    yield Request(ops.MULTIPLY)
    for i, word in enumerate(words(remainder(product(A, B), core.polynomial), count)):
        yield Request(ops.READ, i, gives=word)
