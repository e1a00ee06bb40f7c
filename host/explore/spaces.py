"""The builds worth comparing for a job, each with the cycles that its core predicts."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, TypeVar

from litegf.gateware.catalogue.fields import show_fields
from litegf.gateware.core import Core
from litegf.gateware.gf2m import Field, Gf2m
from litegf.gateware.gf2m.parameters import DIGITS
from litegf.gateware.modmul import Modmul
from litegf.gateware.modmul.algorithms import ALGORITHMS
from litegf.gateware.polymul import Polymul
from litegf.gateware.polymul.parameters import MAX_BITS, MAX_WORD_BITS, WIDTHS
from litegf.gateware.polynomial import format_exponents
from litegf.soc.options import flag
from litegf.soc.resources import Resources

C = TypeVar("C", bound=Core)

# Past this, a parallel level gives what a wider digit would, in pieces that are quicker to route.
# At these sizes the operands take many LUTs, which a core just larger saves with block RAM.
_DEEP_LUT_RAM = range(4097, 8193)
_WIDEST_DIGIT = 64
_GF2M_STEPS = (None, 1, 2, 4, 8, 16, 32, 64)
_MODMUL_DIGITS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)
# How many of the ECP5's smaller LUTs and block RAMs do the work of an Artix-7's, in `standard`.
_ECP5_LUTS, _ECP5_BLOCK_RAMS = 1.4, 2


@dataclass(frozen=True)
class Candidate:
    core: Core
    cycles: int  # of one product at each size
    area: Resources  # until it is synthesised, an estimate of the LUTs and block RAMs alone
    synthesised: bool = False
    failure: str = ""  # why synthesis or routing gave nothing
    family: str = "artix7"
    mhz: float | None = None  # once it is routed
    by_size: tuple[tuple[str, int], ...] = ()  # each size as it is typed, and its cycles

    @property
    def microseconds(self) -> float | None:
        return self.mhz and round(self.cycles / self.mhz, 4)

    def on_ecp5(self) -> "Candidate":
        luts, block_rams = self.area.luts * _ECP5_LUTS, self.area.block_rams * _ECP5_BLOCK_RAMS
        return replace(self, family="ecp5", area=Resources(round(luts), block_rams=block_rams))

    @property
    def flags(self) -> str:
        settings = self.core.settings().items()
        return " ".join(f"{flag(self.core, name)} {value}" for name, value in settings)


def polymul(*sizes: int, **fixed: Any) -> list[Candidate]:
    """For a product mod x^P + 1 at each size. In each space, `fixed` options are not varied."""
    bits = max(sizes)
    shapes = [(digit, 0) for digit in WIDTHS if digit < _WIDEST_DIGIT]
    shapes += product([_WIDEST_DIGIT], range((MAX_WORD_BITS // WIDTHS[0]).bit_length()))
    capacities = (bits, _DEEP_LUT_RAM.stop) if bits in _DEEP_LUT_RAM else (bits,)
    builds = (
        {"max_bits": most, "digit_bits": digit, "levels": "s" * serial + "p" * parallel, **fixed}
        for most in capacities
        for digit, parallel in shapes
        for serial in range(MAX_BITS.bit_length())
    )
    return _candidates(
        Polymul,
        builds,
        cycles=lambda core: {str(size): core.cycles(size) for size in sizes},
        family=lambda core: (core.digit_bits, core.multipliers, core.max_bits),
    )


def gf2m(*fields: Field, **fixed: Any) -> list[Candidate]:
    """For a product between registers in each field, which needs the one before it."""
    if absent := [field for field in fields if field not in fixed.get("fields", fields)]:
        raise ValueError(f"the field {absent[0]} is not among those that the core is to have")
    builds = (
        {"fields": fields, "digit": digit, "step": step, **fixed}
        for digit, step in product(DIGITS, _GF2M_STEPS)
    )
    return _candidates(
        Gf2m,
        builds,
        cycles=lambda core: {show_fields((each,)): core.multiply_cycles(each) for each in fields},
        family=lambda core: core.digit,
    )


def modmul(modulus: int, **fixed: Any) -> list[Candidate]:
    """For A·B·x^−r mod `modulus`, from start to done."""
    if fixed.get("polynomial", modulus) != modulus:
        raise ValueError("modmul has one polynomial, and two were given")
    builds = (
        {"polynomial": modulus, "algorithm": algorithm, "digit": digit, **fixed}
        for algorithm, digit in product(ALGORITHMS, _MODMUL_DIGITS)
    )
    return _candidates(
        Modmul,
        builds,
        cycles=lambda core: {format_exponents(modulus): core.cycles},
        family=lambda core: core.algorithm,
    )


def _estimate(core: Core) -> Resources:
    area = core.estimated_area()
    if area is None:
        raise ValueError(f"{core.name} has no model of its area, so it can't be explored")
    return Resources(luts=area.luts, block_rams=area.block_rams)


def _candidates(
    kind: type[C],
    builds: Iterable[dict[str, Any]],
    *,
    cycles: Callable[[C], dict[str, int]],
    family: Callable[[C], object],
) -> list[Candidate]:
    """Keeps the builds that the core accepts; of one family and speed, the first alone."""
    found: dict[object, Candidate] = {}
    refusals = []
    for options in builds:
        try:
            core = kind(**options)
            counts = cycles(core)
        except ValueError as error:
            refusals.append(error)
        else:
            total = sum(counts.values())
            candidate = Candidate(core, total, _estimate(core), by_size=tuple(counts.items()))
            found.setdefault((family(core), total), candidate)
    if not found:
        raise refusals[0]
    return list(found.values())
