"""The digit products that make up a product, and the table that steps through them.

With digits a_i and b_i of X, Karatsuba's identity gives a product of n digits as

    Σ a_i·b_i · X^i·(1 + X + … + X^(n−1))  +  Σ over i < j of (a_i + a_j)(b_i + b_j) · X^(i+j)

That is n(n + 1)/2 digit products. Used on blocks of digits and again within them, it needs fewer:
9 for four digits, and 36 for nine.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from amaranth import Module, Mux, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware import polynomial
from litegf.gateware.gf2m.lookup import per_field


class Step(NamedTuple):
    digits: int  # a set bit for each digit that is added into the operands
    places: int  # and for each digit of the result at which their product is added


def _flat(n: int) -> list[Step]:
    singles = [Step(1 << i, (1 << n) - 1 << i) for i in range(n)]
    return singles + [Step(1 << i | 1 << j, 1 << i + j) for i, j in combinations(range(n), 2)]


def _nested(outer: Sequence[Step], block: int, n: int) -> list[Step]:
    """`outer` on blocks of so many digits, of which only the first n digits aren't zero."""

    def both(of_blocks: int, of_digits: int) -> int:
        return polynomial.product(int(("0" * (block - 1)).join(f"{of_blocks:b}"), 2), of_digits)

    places: dict[int, int] = {}
    for big, small in product(outer, _fewest(block)):
        digits = both(big.digits, small.digits) % (1 << n)
        places[digits] = places.get(digits, 0) ^ both(big.places, small.places) % (1 << 2 * n - 1)
    return [Step(*each) for each in places.items() if all(each)]


@cache
def _fewest(n: int) -> list[Step]:
    splits = (_nested(_fewest(-(-n // block)), block, n) for block in range(2, n))
    return min([_flat(n), *splits], key=len)


def schedule(digits: int) -> list[Step]:
    """It starts with digit 0 alone. The issue stage needs two steps, so one may add nothing."""
    return _fewest(digits) + [Step(0, 0)] * (digits == 1)


def step_layout(digits: int) -> data.StructLayout:
    return data.StructLayout({"digits": digits, "opens": 1, "last": 1})


class Schedule(wiring.Component):
    """Gives the step after the current one, and the `places` of the one before it, for the field
    whose bit is set in `field`.

    `advance` must stay high from a product's first step to the one before its last.
    """

    def __init__(self, sizes: Sequence[int]) -> None:
        self._sizes = sizes
        super().__init__(
            {
                "field": In(len(sizes)),
                "advance": In(1),
                "next": Out(step_layout(max(sizes))),
                "places": Out(2 * max(sizes) - 1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        layout = self.next.shape()

        def encoded(size: int, index: int) -> int:
            steps = schedule(size)
            fields = {"digits": steps[index % len(steps)].digits, "last": index == len(steps) - 1}
            return layout.const(fields).as_bits()

        table: list[tuple[int, int]] = []
        starts = {}
        for size in sorted(set(self._sizes)):
            starts[size] = len(table)
            table += [(encoded(size, i + 2), step.places) for i, step in enumerate(schedule(size))]
        address = Signal(range(len(table)), reset_less=True)
        start = per_field(m, self.field, [starts[size] for size in self._sizes])
        m.d.sync += address.eq(Mux(self.advance, address + 1, start))
        after_next, places = Signal(layout.size), Signal.like(self.places)
        with m.Switch(address):
            for index, entry in enumerate(table):
                with m.Case(index):
                    m.d.comb += [after_next.eq(entry[0]), places.eq(entry[1])]
        second = per_field(m, self.field, [encoded(size, 1) for size in self._sizes])
        m.d.sync += [self.next.eq(Mux(self.advance, after_next, second)), self.places.eq(places)]
        return m
