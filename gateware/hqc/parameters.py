"""The build parameters of `hqc`."""

from collections.abc import Mapping
from dataclasses import dataclass

from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.core import Constant, Core, option
from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.fabric.stream import Stream
from litegf.gateware.hqc import operations as ops
from litegf.gateware.hqc.component import HqcUnit
from litegf.gateware.hqc.sampler import KEY_CYCLES


@dataclass(frozen=True, kw_only=True)
class Hqc(Core):
    """Sampling, Reed-Muller coding and comparing, on one vector of bits."""

    name = "hqc"
    number = 9
    operations = ops.OPERATIONS
    own_clock = True

    max_bits: int = option(
        57_637, f"the longest vector, from {ops.MIN_BITS} to {ops.MAX_BITS} bits"
    )

    def __post_init__(self) -> None:
        if not ops.MIN_BITS <= self.max_bits <= ops.MAX_BITS:
            raise ValueError(
                f"max_bits must be from {ops.MIN_BITS} to {ops.MAX_BITS}, not {self.max_bits}"
            )

    @property
    def streams(self) -> tuple[Stream, ...]:
        return (
            Stream("sink", In, WORD_BITS, "A job's input: words, symbols or random bits."),
            Stream("source", Out, WORD_BITS, "The words of `give`, as one packet."),
        )

    @property
    def wait_bound(self) -> int:
        """Internal: the word of a `put` may hold bytes of two candidates, behind a third."""
        return 2 * KEY_CYCLES + 2

    def create(self) -> wiring.Component:
        return HqcUnit(self, self.max_bits)

    def constants(self) -> Mapping[str, Constant]:
        return {
            "MIN_BITS": ops.MIN_BITS,
            "MAX_BITS": self.max_bits,
            "CANDIDATE_BYTES": ops.CANDIDATE_BYTES,
            "CANDIDATE_GROUP": ops.CANDIDATE_GROUP,
            **{f"VERDICT_{name}": flag.value for name, flag in ops.Verdict.__members__.items()},
        }
