"""Chooses how a decoder writes its field, so that its constant multipliers take the fewest LUTs."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from litegf.gateware.catalogue.codes import ReedSolomon
from litegf.gateware.fec.arithmetic import Basis
from litegf.gateware.linear import LUT_INPUTS

# Trying every basis of a larger field would take longer than the rest of a build.
_MOST_TRIED = 255


class Choice(NamedTuple):
    luts: int  # an estimate
    element: int  # the basis is its powers
    search_factors: tuple[int, ...]  # the evaluator's, then the locator's


@cache
def cheapest(code: ReedSolomon, capacity: int) -> Choice:
    return min(_choices(code, capacity), key=lambda choice: choice.luts)


def _choices(code: ReedSolomon, capacity: int) -> Iterator[Choice]:
    # Where the roots are the lowest powers of x, they are sparse as the code writes them.
    searches = code.order <= _MOST_TRIED and (code.base != 2 or code.first_root > 1)
    elements = range(2, code.order + 1) if searches else (2, code.base)
    for element in elements:
        with suppress(ValueError):  # it lies in a subfield
            yield _priced(code, Basis(code, element), capacity)


def _priced(code: ReedSolomon, basis: Basis, capacity: int) -> Choice:
    def factor(exponent: int) -> int:
        return _power(code, code.base, exponent % code.order)

    @cache
    def luts(exponent: int, more_inputs: int) -> int:
        inputs = (row.bit_count() + more_inputs for row in basis.rows(factor(exponent)))
        return sum(-(-(count - 1) // (LUT_INPUTS - 1)) for count in inputs)

    # A syndrome's bit also takes the new symbol's. A term's takes its first value, and a switch.
    syndromes = sum(luts(code.first_root + i, 1) for i in range(code.parity_symbols))
    offset = code.first_root + code.parity_symbols
    exponents = [*range(offset, offset + capacity), *range(capacity + 1)]
    # A factor common to all the search's terms changes neither the roots nor the quotient.
    search, shift = min((sum(luts(s - e, 2) for e in exponents), s) for s in exponents)
    matrix = {row for element in basis.leave for row in basis.rows(element) if row.bit_count() > 1}
    conversions = 2 * basis.bits if code.dual_basis or basis.leave[1] != 2 else 0
    total = syndromes + search + 2 * len(matrix) + conversions
    return Choice(total, basis.leave[1], tuple(factor(shift - e) for e in exponents))


_power = cache(ReedSolomon.power)
