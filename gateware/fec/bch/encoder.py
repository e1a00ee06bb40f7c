"""The systematic encoder of a binary code."""

from amaranth import Module, Value
from amaranth.lib import stream

from litegf.gateware import polynomial
from litegf.gateware.catalogue.codes import Bch, Nand
from litegf.gateware.fec.bch.plan import BYTE_BITS, Plan
from litegf.gateware.fec.divider import Divider
from litegf.gateware.linear import image


class Encoder(Divider):
    """Divides a byte at a time. The generator is moved up to a whole number of bytes, so the zeros
    that follow the parity come out of the remainder too."""

    def __init__(self, code: Bch | Nand) -> None:
        self._plan = plan = Plan(code)
        width = BYTE_BITS * code.parity_symbols
        divisor = plan.bch.generator_polynomial << plan.back_bits
        # What each bit of the byte that leaves the remainder adds to what stays.
        added = [polynomial.remainder(bit << width, divisor) for bit in plan.bit_order]
        taps = [
            tuple(image(plan.bit_order, term >> low & 0xFF) for term in added)
            for low in range(0, width, BYTE_BITS)
        ]
        super().__init__(code, taps, blank=plan.blank)

    def _malformed(self, m: Module, framed: stream.Interface) -> Value:
        return framed.p.malformed | self._plan.overfull(m, framed, self._plan.code.data_symbols)
