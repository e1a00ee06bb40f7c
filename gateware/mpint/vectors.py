"""Known answers of `mpint`."""

from collections.abc import Iterator

from litegf.gateware.fabric.port import name_registers
from litegf.gateware.fabric.steps import A, B, Request, Step, words
from litegf.gateware.mpint import Mpint
from litegf.gateware.mpint import operations as ops


def vectors(core: Mpint) -> Iterator[Step]:
    """With R in one operand, a Montgomery product is the plain one."""
    p, r = 2**61 - 1, 2**64
    yield Request(ops.MADDHU, 0xFFFFFFFF, B, gives=B - 1)
    yield Request(ops.LENGTH, 1)
    values = {ops.MODULUS: p, ops.INVERSE: pow(-p, -1, r), 1: A, 2: B * r % p}
    for register, value in values.items():
        for i, word in enumerate(words(value, 2)):
            yield Request(ops.WRITE, register * ops.WORDS + i, word)
    yield Request(ops.MUL, name_registers(0, 1, 2))
    yield Request(ops.READ, 0, gives=A * B)
