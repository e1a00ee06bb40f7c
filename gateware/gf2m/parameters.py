"""The core's build parameters, and the cycle counts that follow from them."""

from collections.abc import Mapping
from dataclasses import dataclass

from amaranth.lib import wiring

from litegf.gateware import polynomial
from litegf.gateware.catalogue.fields import STANDARD_FIELDS, Field, parse_fields, show_fields
from litegf.gateware.core import Area, Constant, Core, option
from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.fabric.sequencer import Rom
from litegf.gateware.gf2m import operations as ops
from litegf.gateware.gf2m import programs
from litegf.gateware.gf2m.component import Gf2mComponent
from litegf.gateware.gf2m.limbs import LIMB_BITS
from litegf.gateware.gf2m.microcode import MOVE_LATENCY, PRODUCT_LATENCY, PRODUCTS, Action, Micro
from litegf.gateware.gf2m.reducer import reduction_cycles, shift_cycles
from litegf.gateware.gf2m.schedule import schedule

MAX_FIELDS = 16
DIGITS: tuple[int | None, ...] = (32, 64, None)
# A wider multiplier fits no supported FPGA.
MAX_FULL_WIDTH = 571
_FULL = "full"
_WORD = 1 << WORD_BITS


def _show_bits(bits: int | None) -> str:
    return str(bits or _FULL)


def _parse_bits(text: str) -> int | None:
    if text.lower() == _FULL:
        return None
    if not text.isdecimal():
        raise ValueError(f"'{text}' is neither a number of bits nor '{_FULL}'")
    return int(text)


def _known_answer(field: Field) -> int:
    """A checksum of the product that the firmware's self-test forms."""

    def scrambled(state: int) -> int:
        element = 0
        for i in range(field.digits()):
            state = (state * 1664525 + 1013904223) % _WORD
            element += state * _WORD**i
        return element % (1 << field.degree)

    product = polynomial.product(scrambled(1) | 1, scrambled(2))
    product, check = polynomial.remainder(product, field.modulus), 0
    for _ in range(field.digits()):
        product, word = divmod(product, _WORD)
        check = (31 * check + word) % _WORD
    return check


@dataclass(frozen=True, kw_only=True)
class Gf2m(Core):
    """Sixteen registers in GF(2^m), a multiplier, a reducer for each field, and programs."""

    name = "gf2m"
    number = 2
    operations = ops.OPERATIONS
    funct3 = range(3)
    own_clock = True

    fields: tuple[Field, ...] = option(
        tuple(STANDARD_FIELDS.values()),
        "standard fields by degree, and other moduli after a slash, as in 163,233/127,1,0",
        parse=parse_fields,
        show=show_fields,
    )
    step: int | None = option(
        None,
        f"bits a cycle for the trinomial reducer: 1 is Imaña's, '{_FULL}' folds at once",
        parse=_parse_bits,
        show=_show_bits,
    )
    digit: int | None = option(
        DIGITS[1],
        f"the width of the multiplier: 32, 64, or '{_FULL}' for a whole product a cycle",
        parse=_parse_bits,
        show=_show_bits,
    )

    def __post_init__(self) -> None:
        if not 1 <= len(self.fields) <= MAX_FIELDS:
            raise ValueError(f"gf2m takes 1 to {MAX_FIELDS} fields, not {len(self.fields)}")
        for index, field in enumerate(self.fields):
            if field in self.fields[:index]:
                raise ValueError(f"the field {field} is given twice")
            if field not in STANDARD_FIELDS.values() and not field.irreducible:
                raise ValueError(f"the polynomial {field} is reducible, so it gives no field")
        if self.step is not None and self.step < 1:
            raise ValueError(f"gf2m's step must be 1 or more, or '{_FULL}', not {self.step}")
        if self.digit not in DIGITS:
            raise ValueError(f"gf2m's digit must be 32 or 64, or '{_FULL}', not {self.digit}")
        if self.full_width and self._degrees[-1] > MAX_FULL_WIDTH:
            raise ValueError(
                f"gf2m's digit can be '{_FULL}' up to degree {MAX_FULL_WIDTH}, "
                f"not {self._degrees[-1]}"
            )

    def create(self) -> wiring.Component:
        return Gf2mComponent(self)

    @property
    def full_width(self) -> bool:
        """Internal: whether a product is a single step."""
        return self.digit is None

    @property
    def digit_bits(self) -> int:
        """Internal: the pieces in which D is written."""
        return self.digit or LIMB_BITS

    @property
    def digits(self) -> int:
        """Internal: how many of them a register has."""
        return max(field.digits(self.digit_bits) for field in self.fields)

    @property
    def rom(self) -> Rom:
        """Internal: the programs."""
        return programs.rom(self._degrees, min(map(self._steps, self.fields)))

    @property
    def _degrees(self) -> tuple[int, ...]:
        return tuple(sorted({field.degree for field in self.fields}))

    def _steps(self, field: Field) -> int:
        return len(schedule(field.digits(self.digit))) if self.digit else 1

    def multiply_cycles(self, field: Field, *, dependent: bool = True) -> int:
        """A product's share of a long run of them, each of which needs the one before, or not."""
        if not dependent and self.overlaps(field):
            return self._steps(field) + 1
        return self._steps(field) - 1 + PRODUCT_LATENCY + reduction_cycles(field, self.step)

    def square_cycles(self, field: Field) -> int:
        """Each of a `square`'s squarings after the first."""
        forwards = self.full_width and self.keeps_pace(field)
        return MOVE_LATENCY - forwards + reduction_cycles(field, self.step)

    def overlaps(self, field: Field) -> bool:
        """Internal: whether a request for a product can start behind another."""
        return self._steps(field) > 2 and self.keeps_pace(field)

    def keeps_pace(self, field: Field) -> bool:
        """Internal: whether results come as soon as the programs' pacing takes for granted."""
        return not reduction_cycles(field, self.step)

    @property
    def wait_bound(self) -> int:
        squaring = self.longest_wait(squarings=(1 << ops.COUNT_BITS) - 1)
        runs = (self._longest_run(op.name, field) for op in ops.PROGRAMS for field in self.fields)
        return max(squaring, self.longest_wait(squarings=0) + max(runs))

    def longest_wait(self, *, squarings: int) -> int:
        """Internal: the wait bound with no program, and no more squarings at a time than these."""

        def wait(field: Field) -> int:
            # An instruction waits for the result before it, runs, and may wait for its own.
            in_pipeline = PRODUCT_LATENCY + 1 + reduction_cycles(field, self.step)
            clear = ops.REGISTERS + 3
            product = self.multiply_cycles(field) + 3
            return in_pipeline + max(clear, product, squarings * self.square_cycles(field) + 2)

        return max(map(wait, self.fields))

    def _longest_run(self, program: str, field: Field) -> int:
        def cycles(word: int) -> int:
            micro = Micro.decode(word)
            if micro.action == Action.PAUSE or (micro.paced and self.keeps_pace(field)):
                return self._steps(field) if micro.action in PRODUCTS else 1
            if micro.action in PRODUCTS:
                return self.multiply_cycles(field)
            times = micro.t if micro.action == Action.SQUARE else 1
            needs_no_reducer = micro.action in (Action.COPY, Action.ADD)
            saved = needs_no_reducer * reduction_cycles(field, self.step)
            return times * self.square_cycles(field) + self.full_width - saved

        inputs = programs.inputs(self._degrees, field.degree)
        return self.rom.longest_run(program, cycles, length=field.degree, **inputs)

    @property
    def binary_fields(self) -> tuple[Field, ...]:
        return self.fields

    def estimated_area(self) -> Area:
        degree = self._degrees[-1]
        multiplier = {32: 1475, 64: 2600}[self.digit] if self.digit else 800 + 1.95 * degree**1.585
        luts = multiplier + 5.3 * degree
        for field in self.fields:
            fold = 1.0 if len(field.taps) == 1 else 1.43
            luts += field.degree * (fold + bool(shift_cycles(field, self.step)))
        return Area(round(luts))

    def constants(self) -> Mapping[str, Constant]:
        return {
            "FIELD_COUNT": len(self.fields),
            "FIELDS": tuple((field.degree, (*field.taps, 0, 0)[:3]) for field in self.fields),
            "MAX_DEGREE": max(field.degree for field in self.fields),
            "CHECKS": tuple(_known_answer(field) for field in self.fields),
            "REGISTERS": ops.REGISTERS,
            "OPERAND_A": ops.OPERAND_A,
            "OPERAND_B": ops.OPERAND_B,
            "RESULT": ops.RESULT,
            "SCALAR": ops.SCALAR,
            "POINT_X": ops.X,
            "POINT_Y": ops.Y,
            "ROOT_OF_B": ops.ROOT,
            "PRODUCT_X": ops.X1,
            "PRODUCT_Z": ops.Z1,
        }
