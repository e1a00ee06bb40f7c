"""The carry-less multiplier, which takes two digits or two whole elements in every cycle."""

from amaranth import Module, Mux, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.clmul import karatsuba, xor_all
from litegf.gateware.gf2m.limbs import LIMB_BITS, register

# From a step to its product: registers on the operands, on sums of rows, and on limbs' products.
LATENCY = 3
# Three terms fill a LUT. Without a register after them, yosys needs a sixth more LUTs.
_ROWS = 3


class Multiplier(wiring.Component):
    """`product` is `a` times `b`, `LATENCY` cycles after they were given."""

    def __init__(self, width: int) -> None:
        super().__init__({"a": In(width), "b": In(width), "product": Out(2 * width - 1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()

        def schoolbook(x: Value, y: Value) -> Value:
            def rows(bits: Value) -> Value:
                return xor_all([Mux(bit, x, 0).shift_left(i) for i, bit in enumerate(bits)])

            lows = range(0, len(y), _ROWS)
            return xor_all([register(m, rows(y[i : i + _ROWS])).shift_left(i) for i in lows])

        def of_limbs(x: Value, y: Value) -> Value:
            return register(m, karatsuba(m, register(m, x), register(m, y), schoolbook))

        m.d.comb += self.product.eq(karatsuba(m, self.a, self.b, of_limbs, LIMB_BITS))
        return m
