"""The build parameters of `polymul`, and its cycle model."""

from collections.abc import Mapping
from dataclasses import dataclass

from amaranth.lib import wiring

from litegf.gateware.core import Area, Constant, Core, option
from litegf.gateware.fabric.port import Window
from litegf.gateware.fabric.stream import Stream
from litegf.gateware.polymul.component import PolymulUnit
from litegf.gateware.polymul.geometry import ECHOED_LEVELS, STEP_GAP, WINDOW_LATENCY, Geometry
from litegf.gateware.polymul.mover import streams
from litegf.gateware.polymul.operations import MEMORY_BITS, OPERATIONS, Memory, Mode
from litegf.gateware.polymul.sequencer import JOB_OVERHEAD

MAX_BITS = 1 << 18
MAX_WORD_BITS = 4096
WIDTHS = (8, 16, 32, 64, 128, 256, 512)

_RAMB18_BITS, _RAMB18_WIDTH = 16 * 1024, 32  # with byte enables
# yosys keeps memories this shallow in LUTs: so many for each bit of width, by depth.
_LUT_RAM = {32: 1.0, 64: 1.5}


@dataclass(frozen=True, kw_only=True)
class Polymul(Core):
    name = "polymul"
    number = 1
    operations = OPERATIONS
    own_clock = True

    max_bits: int = option(57_637, f"the longest operand, from 2 to {MAX_BITS} bits")
    levels: str = option(
        "ssssp",
        "the Karatsuba levels, in any order: s for serial, p for parallel; or none",
        parse=lambda text: "" if text.lower() == "none" else text.lower(),
        show=lambda levels: levels or "none",
    )
    digit_bits: int = option(64, "the width of each multiplier: a power of two, 8 to 512")
    external_bits: int = option(32, "the window's width: a power of two, 8 (32 in a SoC) to 512")

    def __post_init__(self) -> None:
        if not 2 <= self.max_bits <= MAX_BITS:
            raise ValueError(f"max_bits must be from 2 to {MAX_BITS}, not {self.max_bits}")
        if set(self.levels) - set("sp"):
            raise ValueError(f"levels takes the letters s and p, not {self.levels!r}")
        for name in ("digit_bits", "external_bits"):
            if getattr(self, name) not in WIDTHS:
                raise ValueError(f"{name} must be one of {WIDTHS}, not {getattr(self, name)}")
        if self._geometry.word_bits > MAX_WORD_BITS:
            raise ValueError(
                f"levels {self.levels!r} over digits of {self.digit_bits} bits need memories "
                f"wider than {MAX_WORD_BITS} bits: use fewer parallel levels"
            )

    @property
    def multipliers(self) -> int:
        return 3 ** self.levels.count("p")

    @property
    def window(self) -> Window:
        return Window(4 * self.offset(Memory.B), self.external_bits, WINDOW_LATENCY)

    @property
    def streams(self) -> tuple[Stream, ...]:
        return streams(self._geometry)

    def offset(self, memory: Memory) -> int:
        """Where `memory` starts in the window, in bytes."""
        return memory << self._geometry.position_bits - 3

    def cycles(self, bits: int, mode: Mode = Mode.CYCLIC) -> int:
        """Exactly how long `multiply` keeps the core busy, for operands of `bits` bits, apart
        from any waits for a transfer that it follows."""
        if not 1 <= bits <= self.max_bits:
            raise ValueError(f"the length must be from 1 to {self.max_bits} bits, not {bits}")
        geometry = self._geometry
        words, padded = geometry.words(bits), geometry.padded_words(bits)

        def product(size: int, depth: int, echoes: int = 0) -> int:
            if depth == 0:
                columns = [*range(1, size), *range(size, -1, -1)]
                return sum(max(length, 1 + echoes) for length in columns) + STEP_GAP
            half = size // 2
            if depth <= ECHOED_LEVELS:
                outer = product(half, depth - 1, echoes | 1 << depth - 1)
                return product(half, depth - 1, echoes) + 2 * outer + 2 * (2 * half + STEP_GAP)
            return 3 * product(half, depth - 1) + (2 + 4 + 4) * half + 3 * STEP_GAP

        # A sweep takes a cycle more than its words.
        trim_operand, trim_result = padded - words + 2, 2 * padded - words + 2
        steps = [trim_operand, trim_operand]
        if Mode.ACCUMULATE not in mode:
            steps.append(2 * padded + 1)
        elif Mode.CYCLIC in mode:
            steps.append(trim_result)
        if Mode.CYCLIC in mode:
            steps += [2 * words + 1, trim_result]
        around = sum(steps) + STEP_GAP * len(steps) + JOB_OVERHEAD
        return product(padded, geometry.depth(bits)) + around

    @property
    def wait_bound(self) -> int:
        """Internal: the edit of a bit is the longest wait."""
        return WINDOW_LATENCY + 7

    def estimated_area(self) -> Area:
        word, row = self._geometry.word_bits, self._geometry.row_bits
        # Karatsuba triples the multiplier for each doubling of the word; the rest doubles.
        luts = 770 + 20 * self.levels.count("s") + 1410 * 3 ** (word.bit_length() - 7) + 15.5 * row
        halves = 0
        operand_bits = 8 * self.offset(Memory.B)
        for bits in (operand_bits, operand_bits, 2 * operand_bits):
            if shallow := [cost for depth, cost in _LUT_RAM.items() if bits <= depth * row]:
                luts += row * shallow[0]
            else:
                halves += max(bits // _RAMB18_BITS, row // _RAMB18_WIDTH, 1)
        return Area(round(luts), halves / 2)

    def create(self) -> wiring.Component:
        return PolymulUnit(self, self._geometry)

    def constants(self) -> Mapping[str, Constant]:
        return {
            "MAX_BITS": self.max_bits,
            "OPERAND_BYTES": self.offset(Memory.B),
            "MEMORY_BITS": MEMORY_BITS,
            **{f"MEMORY_{memory.name}": memory.value for memory in Memory},
            **{f"MODE_{name}": mode.value for name, mode in Mode.__members__.items()},
        }

    @property
    def _geometry(self) -> Geometry:
        return Geometry(
            self.max_bits,
            self.digit_bits,
            self.external_bits,
            parallel_levels=self.levels.count("p"),
            serial_levels=self.levels.count("s"),
        )
