"""The build parameters of `modmul`."""

from collections.abc import Mapping
from dataclasses import dataclass

from amaranth.lib import wiring

from litegf.gateware import polynomial as gf2
from litegf.gateware.core import Area, Constant, Core, option
from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.modmul.algorithms import (
    ALGORITHMS,
    MAX_DEGREE,
    reduction_free_trinomial,
)
from litegf.gateware.modmul.component import ModmulComponent
from litegf.gateware.modmul.operations import OPERATIONS
from litegf.gateware.modmul.serial import START_CYCLES, Multiplier

MAX_DIGIT = 64


@dataclass(frozen=True, kw_only=True)
class Modmul(Core):
    """A·B·x^−r mod F, a few bits a cycle. F is fixed, and need not be irreducible."""

    name = "modmul"
    own_clock = True
    number = 4
    operations = OPERATIONS

    algorithm: str = option("rf-fiko", f"one of {', '.join(ALGORITHMS)}")
    polynomial: int = option(
        reduction_free_trinomial(127),
        f"the exponents of F, of degree 2 to {MAX_DEGREE}",
        parse=gf2.parse_exponents,
        show=gf2.format_exponents,
    )
    digit: int = option(1, f"bits of each scanned operand a cycle, 1 to {MAX_DIGIT}")

    def __post_init__(self) -> None:
        n = self.degree
        if self.algorithm not in ALGORITHMS:
            raise ValueError(
                f"modmul has no algorithm {self.algorithm!r}; choose from {', '.join(ALGORITHMS)}"
            )
        if self.polynomial < 0 or not 2 <= n <= MAX_DEGREE:
            raise ValueError(f"modmul needs a polynomial of degree 2 to {MAX_DEGREE}, not {n}")
        if not 1 <= self.digit <= MAX_DIGIT:
            raise ValueError(f"modmul's digit must be 1 to {MAX_DIGIT}, not {self.digit}")
        given = gf2.format_exponents(self.polynomial)
        if self.algorithm == "rf-fiko" and self.polynomial != reduction_free_trinomial(n | 1):
            raise ValueError(
                "rf-fiko needs x^n + x^((n+1)/2) + 1 with n odd, such as "
                f"{gf2.format_exponents(reduction_free_trinomial(n | 1))}, not {given}; "
                "fiko takes other polynomials"
            )
        if self.shift and not self.polynomial & 1:
            raise ValueError(
                f"{self.algorithm} divides by x, so it needs a constant term, which {given} lacks; "
                "blakely takes any polynomial"
            )

    @property
    def degree(self) -> int:
        return gf2.degree(self.polynomial)

    @property
    def shift(self) -> int:
        """The r of A·B·x^−r."""
        return ALGORITHMS[self.algorithm].shift(self.degree)

    @property
    def cycles(self) -> int:
        """From start to done, for any operands: ⌈n/d⌉ + 1 or ⌈n/2d⌉ + 1."""
        return self._steps + START_CYCLES

    @property
    def wait_bound(self) -> int:
        return 1

    def estimated_area(self) -> Area:
        fixed, per_digit_bit = ALGORITHMS[self.algorithm].luts
        return Area(round(35 + self.degree * (fixed + per_digit_bit * self.digit)))

    def multiplier(self) -> Multiplier:
        """The multiplier alone, with no port and no operand registers."""
        connect = ALGORITHMS[self.algorithm].connect
        return Multiplier(connect, self.polynomial, self.digit, self._steps)

    def create(self) -> wiring.Component:
        return ModmulComponent(self, self.multiplier(), self._words)

    def constants(self) -> Mapping[str, Constant]:
        return {
            "DEGREE": self.degree,
            "WORDS": self._words,
            "SHIFT": self.shift,
            "MODULUS": self._split(self.polynomial ^ 1 << self.degree),  # without x^n
            "DOMAIN_FACTOR": self._split(gf2.remainder(1 << 2 * self.shift, self.polynomial)),
        }

    @property
    def _steps(self) -> int:
        return -(-ALGORITHMS[self.algorithm].scanned(self.degree) // self.digit)

    @property
    def _words(self) -> int:
        return -(-self.degree // WORD_BITS)

    def _split(self, value: int) -> tuple[int, ...]:
        return tuple((value >> WORD_BITS * i) % (1 << WORD_BITS) for i in range(self._words))
