"""The build parameters of `keccak`."""

from dataclasses import dataclass

from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.core import Core, option
from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.fabric.stream import Stream
from litegf.gateware.keccak.component import Sponge
from litegf.gateware.keccak.fips202 import LANE_BITS
from litegf.gateware.keccak.operations import OPERATIONS
from litegf.gateware.keccak.state import PASSES


@dataclass(frozen=True, kw_only=True)
class Keccak(Core):
    """A sponge over Keccak-f[1600], for SHA-3 and SHAKE."""

    name = "keccak"
    number = 6
    operations = OPERATIONS
    own_clock = True

    folded: bool = option(False, "a quarter of a round a cycle, in less than half the LUTs")

    @property
    def streams(self) -> tuple[Stream, ...]:
        return (
            Stream("sink", In, WORD_BITS, "The words of `take`."),
            Stream("source", Out, WORD_BITS, "The words of `give`, as one packet."),
        )

    def cycles(self, rate: int) -> int:
        """From a block's last word until the state is permuted, at a rate of so many lanes."""
        return (PASSES - rate + 1) * LANE_BITS // self._width

    @property
    def wait_bound(self) -> int:
        return self.cycles(rate=1) + 1

    def create(self) -> wiring.Component:
        return Sponge(self, self._width)

    @property
    def _width(self) -> int:
        """Slices of the state a cycle."""
        return LANE_BITS // 4 if self.folded else LANE_BITS
