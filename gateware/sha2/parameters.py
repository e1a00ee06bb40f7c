"""The build parameters of `sha2`."""

from collections.abc import Mapping
from dataclasses import dataclass

from amaranth.lib import wiring
from amaranth.lib.wiring import In

from litegf.gateware.core import Constant, Core, option
from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.fabric.stream import Stream
from litegf.gateware.sha2.component import Hasher
from litegf.gateware.sha2.fips180 import (
    BLOCK_WORDS,
    NARROW_ROUNDS,
    ROUND_CONSTANTS,
    STATE_WORDS,
    WIDE_ROUNDS,
    initial_state,
)
from litegf.gateware.sha2.operations import OPERATIONS


@dataclass(frozen=True, kw_only=True)
class Sha2(Core):
    """The compression functions of SHA-256, SHA-384 and SHA-512."""

    name = "sha2"
    number = 11
    operations = OPERATIONS
    own_clock = True

    sha512: bool = option(True, "SHA-384 and SHA-512 too, in about twice the LUTs")

    @property
    def streams(self) -> tuple[Stream, ...]:
        return (Stream("sink", In, WORD_BITS, "The words of `take`."),)

    def cycles(self, bits: int) -> int:
        """From one block of a stream to the next, in SHA-256 or SHA-512."""
        return 2 * (NARROW_ROUNDS + STATE_WORDS) if bits == 256 else 3 * (WIDE_ROUNDS + STATE_WORDS)

    @property
    def wait_bound(self) -> int:
        if self.sha512:
            return self.cycles(512) - 3 * BLOCK_WORDS + 2
        return self.cycles(256) - 2 * BLOCK_WORDS + 2

    def create(self) -> wiring.Component:
        return Hasher(self, sha512=self.sha512)

    def constants(self) -> Mapping[str, Constant]:
        return {
            "sha512": int(self.sha512),
            "round_constants": tuple(ROUND_CONSTANTS),
            **{f"initial_{bits}": tuple(initial_state(bits)) for bits in (256, 384, 512)},
        }
