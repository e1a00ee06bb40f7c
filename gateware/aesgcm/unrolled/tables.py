"""GHASH at a block a cycle, from tables of the hash key's multiples.

Each digit of five bits of the sum has a table in LUT RAM, which holds every value of that digit
times its power of x, times H. So `sum` × H + block is a look-up and two levels of XORs. A LUT there
stands for ten products of bits, where in logic it makes three. Every look-up takes the same time.

The sum is the tables' only address, since a multiplexer would lengthen that loop. So to fill them
it takes each value in every digit, by turns with zero:

    Cycle 1: the sum is 0, so it becomes the block, which has the entry's number in every digit.
    Cycle 2: all tables take that entry, and the sum is cleared.

Entries come as the powers of x in GF(32), so each multiple of H follows from the last.
"""

from functools import reduce
from itertools import pairwise
from operator import xor

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from litegf.gateware.aesgcm.ghash import BITS, times_x
from litegf.gateware.aesgcm.unrolled.lanes import flushed
from litegf.gateware.expressions import LOCAL_COPY, local_register, wire
from litegf.gateware.linear import LUT_INPUTS

_DIGIT_BITS = 5
_DIGITS = -(-BITS // _DIGIT_BITS)
_MISSING_BITS = _DIGITS * _DIGIT_BITS - BITS  # of the last digit
# Mirrored, as blocks are. The field's polynomial is x^5 + x^2 + 1.
_ONE, _X_5, _LAST_POWER = 0b10000, 0b10100, 0b01001
# The tables are cut at these bits, between RAM32Ms. Each part has its own copy of the sum.
_CUTS = (0, 24, 42, 66, 84, 108, BITS)


class TableGhash(wiring.Component):
    """After a reset it is `filling` its tables from `key`. So a key of 0 wipes them.

    `sum` shows a `put` or a `restart` two cycles later. `block` must be 0 without `put`.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "key": In(BITS),
                "filling": Out(1, init=1),
                "put": In(1),
                "block": In(BITS),
                "restart": In(1),
                "sum": Out(BITS),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        entry, writes, multiple = self._fill(m)
        totals = [Signal(BITS, reset_less=True, name="sum", attrs=LOCAL_COPY) for _ in _CUTS[1:]]
        terms = []
        for digit in range(_DIGITS):
            top = BITS - digit * _DIGIT_BITS
            bottom = max(top - _DIGIT_BITS, 0)
            has_entry = entry[: _DIGIT_BITS - (top - bottom)] == 0
            written, parts = flushed(m, multiple, "written"), []
            for total, (low, high) in zip(totals, pairwise(_CUTS), strict=True):
                table = Memory(shape=high - low, depth=1 << top - bottom, init=[])
                m.submodules[f"table{digit}_{low}"] = table
                write, read = table.write_port(), table.read_port(domain="comb")
                m.d.comb += [
                    read.addr.eq(total[bottom:top]),
                    write.addr.eq(total[bottom:top]),
                    write.data.eq(written[low:high]),
                    write.en.eq(local_register(m, writes & has_entry)),
                ]
                parts.append(read.data)
            terms.append(Cat(parts))
            multiple = wire(m, times_x(multiple, _DIGIT_BITS), "multiple")

        terms.append(flushed(m, self.block ^ entry.replicate(_DIGITS)[_MISSING_BITS:], "addend"))
        # Without these wires, or from balanced trees, ABC makes three levels of LUTs.
        groups = []
        for first in range(0, len(terms), LUT_INPUTS):
            groups.append(Signal(BITS, name="group", attrs={"keep": 1}))
            m.d.comb += groups[-1].eq(reduce(xor, terms[first : first + LUT_INPUTS]))
        result = wire(m, reduce(xor, groups), "result")
        for total in totals:
            with m.If(local_register(m, Mux(self.filling, ~writes, self.put))):
                m.d.sync += total.eq(result)
            with m.If(local_register(m, Mux(self.filling, writes, self.restart))):
                m.d.sync += total.eq(0)
        m.d.comb += self.sum.eq(totals[0])
        return m

    def _fill(self, m: Module) -> tuple[Value, Value, Value]:
        """Returns the entry, whether it is written in the next cycle, and its multiple.

        While `priming`, the sum and the multiple are 0. That writes entry 0, which cycle 1 needs.
        """
        priming, second = Signal(3, init=0b111), Signal()
        entry, multiple = Signal(_DIGIT_BITS, init=_ONE), Signal(BITS, reset_less=True)
        # What the entry gained, beside its factor of x: 1, and x^2 + x^5.
        gained_one, gained_rest = Signal(init=1), Signal()
        first = self.filling & ~priming[0] & ~second
        m.d.sync += [priming.eq(priming[1:]), second.eq(first)]
        rest = times_x(self.key, 2) ^ times_x(self.key, _DIGIT_BITS)
        gain = Mux(gained_one, self.key, 0) ^ Mux(gained_rest, rest, 0)
        with m.If(first):
            m.d.sync += multiple.eq(times_x(multiple, 1) ^ gain)
        with m.If(second):
            m.d.sync += [
                entry.eq(entry[1:] ^ Mux(entry[0], Const(_X_5), 0)),
                Cat(gained_one, gained_rest).eq(entry[0].replicate(2)),
            ]
            with m.If(entry == _LAST_POWER):
                m.d.sync += [entry.eq(0), self.filling.eq(0)]
        with m.If(priming[0]):
            m.d.sync += multiple.eq(0)
        return entry, wire(m, priming[0] | second, "writes"), multiple
