"""The systematic Reed-Solomon encoder."""

from litegf.gateware.catalogue.codes import ReedSolomon
from litegf.gateware.fec.divider import Divider
from litegf.gateware.fec.rs.plan import from_wire
from litegf.gateware.linear import image, invert


class Encoder(Divider):
    """It computes in the stream's own basis, so the dual basis costs nothing."""

    def __init__(self, code: ReedSolomon, depth: int = 1, lanes: int = 1) -> None:
        enter = from_wire(code)
        leave = invert(enter)
        taps = [
            tuple(image(leave, code.multiply(tap, element)) for element in enter)
            for tap in reversed(code.generator_polynomial[1:])
        ]
        super().__init__(code, taps, depth=depth, lanes=lanes)
