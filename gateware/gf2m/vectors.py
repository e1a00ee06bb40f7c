"""Known answers of `gf2m`."""

from collections.abc import Iterator

from litegf.gateware import polynomial
from litegf.gateware.fabric.port import name_registers
from litegf.gateware.fabric.steps import Request, Step, words
from litegf.gateware.gf2m import Gf2m
from litegf.gateware.gf2m import operations as ops


def vectors(core: Gf2m) -> Iterator[Step]:
    """A product of dense operands in the first field, and a quotient that undoes it."""
    field = core.fields[0]
    a, b = (pow(base, field.degree, 1 << field.degree) | 1 << field.degree - 1 for base in (3, 7))
    loads = max(2, field.digits(ops.LOAD_BITS))
    yield Request(ops.SELECT, 0)
    for (start, middle, end), value in ((ops.LOADS_A, a), (ops.LOADS_B, b)):
        for i, load in enumerate((start, *[middle] * (loads - 2), end)):
            low, high = words(value >> ops.LOAD_BITS * i, 2)
            yield Request(load, low, high)
    product = polynomial.remainder(polynomial.product(a, b), field.modulus)
    for i, word in enumerate(words(product, field.digits())):
        yield Request(ops.FFMUL, index=i, gives=word)
    yield Request(ops.INVERT, name_registers(3, ops.OPERAND_B, 4))
    yield Request(ops.MULTIPLY, name_registers(3, 3, ops.RESULT))
    for i, word in enumerate(words(a, field.digits())):
        yield Request(ops.READ, name_registers(s=3), i, gives=word)
