"""Known answers of `simd`."""

from collections.abc import Iterator

from litegf.gateware.fabric.steps import PRODUCT, A, B, Request, Step
from litegf.gateware.simd import Simd
from litegf.gateware.simd import operations as ops


def vectors(core: Simd) -> Iterator[Step]:
    """FIPS 197 has 57·83 = c1 and 57·13 = fe; its S-box takes 53 through ca."""
    yield Request(ops.FIELD, 0x11B)
    yield Request(ops.MUL, 0x57135783, 0x83578357, gives=0xC1FEC1C1)
    yield Request(ops.INV, 0xCA0153CA, gives=0x5301CA53)
    yield Request(ops.CLMUL, A, B, gives=PRODUCT)
