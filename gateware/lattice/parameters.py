"""The build parameters of `lattice`."""

from collections.abc import Mapping
from dataclasses import dataclass

from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.core import Constant, Core
from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.fabric.stream import Stream
from litegf.gateware.lattice import operations as ops
from litegf.gateware.lattice.component import LatticeUnit
from litegf.gateware.lattice.rings import DSA, KEM


@dataclass(frozen=True, kw_only=True)
class Lattice(Core):
    """Transforms, products, sampling and packing for ML-KEM and ML-DSA."""

    name = "lattice"
    number = 10
    operations = ops.OPERATIONS
    own_clock = True

    @property
    def streams(self) -> tuple[Stream, ...]:
        return (
            Stream("sink", In, WORD_BITS, "An order's input: packed coefficients or random bits."),
            Stream("source", Out, WORD_BITS, "The words of `give`, as one packet."),
        )

    @property
    def wait_bound(self) -> int:
        return 2

    def create(self) -> wiring.Component:
        return LatticeUnit(self)

    def constants(self) -> Mapping[str, Constant]:
        rings = {"KEM": KEM, "DSA": DSA}
        return {
            **{f"{name}_Q": ring.modulus for name, ring in rings.items()},
            **{f"{name}_SLOTS": ring.slots for name, ring in rings.items()},
            **{f"{name}_UNSCALE": pow(r.cells, -1, r.modulus) for name, r in rings.items()},
            "IN_DSA": 1 << ops.DSA_BIT,
            "FACTOR": ops.FACTOR,
            "ZERO": ops.ZERO,
            "QUEUE_PLACES": ops.QUEUE_PLACES,
            "WORD_WAITS": 1 << ops.WORD_WAITS_BIT,
            "DECOMPRESS_SHIFT": ops.DECOMPRESS_SHIFT,
            **{f"VERDICT_{name}": flag.value for name, flag in ops.Verdict.__members__.items()},
        }
