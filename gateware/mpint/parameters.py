"""The parameter object of `mpint`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from amaranth.lib import wiring

from litegf.gateware.core import Constant, Core, option
from litegf.gateware.fabric.port import WORD_BITS, Operation
from litegf.gateware.fabric.steps import words
from litegf.gateware.mpint import operations as ops
from litegf.gateware.mpint import programs
from litegf.gateware.mpint.component import MpintComponent
from litegf.gateware.mpint.datapath import drain, interval
from litegf.gateware.mpint.montgomery import QUEUE, SPACING
from litegf.gateware.mpint.steps import product_steps

# The longest that the port waits, with DSPs, before, between or after the stepper's jobs.
IDLE_WAIT = 52
# The jobs that may start in one wait: a swap is two.
WAITED_JOBS = 2 * (QUEUE + 1)
_MAX_BITS = ops.MAX_DIGITS * ops.DIGIT_BITS


@dataclass(frozen=True, kw_only=True)
class Mpint(Core):
    """Multi-precision integer instructions, and Montgomery arithmetic to 512 bits."""

    name = "mpint"
    number = 5
    operations = ops.OPERATIONS
    funct3 = range(4, 5)
    own_clock = True

    limb: int = option(27, "bits in a limb of the reduced-radix instructions")
    dsp: bool = option(True, "multiply in DSP blocks; without them, a byte at a time in LUTs")

    def __post_init__(self) -> None:
        if not 1 <= self.limb < WORD_BITS:
            raise ValueError(f"mpint's limb is {self.limb} bits; it takes 1 to {WORD_BITS - 1}")

    def create(self) -> wiring.Component:
        return MpintComponent(self, limb=self.limb, dsp=self.dsp)

    @property
    def wait_bound(self) -> int:
        """Internal: a wait may begin in one job, and span the starts of those in the queue."""
        job = product_steps(ops.MAX_DIGITS, square=False)
        return ((WAITED_JOBS + 1) * job + (WAITED_JOBS + 2) * IDLE_WAIT) * interval(dsp=self.dsp)

    def without_dsps(self) -> "Mpint":
        return replace(self, dsp=False)

    def constants(self) -> Mapping[str, Constant]:
        return {
            "LIMB_BITS": self.limb,
            "ACCUMULATORS": ops.ACCUMULATORS,
            "DIGIT_BITS": ops.DIGIT_BITS,
            "WORDS": ops.WORDS,
            "REGISTERS": ops.REGISTERS,
            "ENTRIES": ops.ENTRIES,
            "MODULUS": ops.MODULUS,
            "INVERSE": ops.INVERSE,
            "COUNT_BITS": ops.COUNT_BITS,
            **{f"FORM_{form.name}": form.value for form in ops.Form},
            **{form.name: tuple(words(p, 2 * ops.FORM_DIGITS)) for form, p in ops.MODULI.items()},
            **programs.constants(),
        }

    def cycles(self, operation: Operation, bits: int, *, special: bool = False) -> int:
        """Internal: cycles of a modular operation, between registers, at a modulus of `bits` bits.

        This is the time from its start to the start of the next, when that needs its result.
        `special` says that `form` has named the modulus.
        """
        if operation not in ops.MODULAR:
            raise ValueError(f"{operation.name} is not a modular operation")
        if not 1 <= bits <= _MAX_BITS:
            raise ValueError(f"the modulus has {bits} bits; mpint takes 1 to {_MAX_BITS}")
        digits = -(-bits // ops.DIGIT_BITS)
        cycles = interval(dsp=self.dsp)
        steps = digits
        if operation in (ops.MUL, ops.SQR):
            steps = product_steps(digits, square=operation is ops.SQR, special=special)
        elif operation is ops.SWAP:
            steps += max(digits, -(-SPACING // cycles))
        # The stepper takes the next job in time for two more ticks to pass as the pipeline drains.
        return (steps + 2 - (2 - drain(dsp=self.dsp)) // cycles) * cycles
