"""The build parameters of `aesgcm`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from amaranth.lib import wiring

from litegf.gateware.aesgcm import packets
from litegf.gateware.aesgcm.component import Aead
from litegf.gateware.aesgcm.datapath import LoopedDatapath
from litegf.gateware.aesgcm.operations import OPERATIONS
from litegf.gateware.aesgcm.unrolled.datapath import UnrolledDatapath
from litegf.gateware.core import Constant, Core, option
from litegf.gateware.fabric.stream import Stream

_HOLD_SIZES = [1 << bits for bits in range(6, 17)]


@dataclass(frozen=True, kw_only=True)
class Aesgcm(Core):
    """AES-128, -192 and -256 in GCM and CTR, on a stream."""

    name = "aesgcm"
    number = 8
    operations = OPERATIONS
    own_clock = True

    folded: bool = option(False, "a quarter of a round a cycle, in about half the LUTs")
    unrolled: bool = option(False, "a block a cycle, on two more streams of 128 bits")
    tower: bool = option(False, "S-boxes that compute: for four-input LUTs, and a slower clock")
    hold: int = option(
        2048, "the most bytes that `OPEN` can hold back until it has checked the tag"
    )

    def __post_init__(self) -> None:
        if self.folded and self.unrolled:
            raise ValueError("folded and unrolled are both true; a core can be only one of them")
        if self.tower and self.unrolled:
            raise ValueError("an unrolled core has only tables, so tower must be false")
        if self.hold and self.hold not in _HOLD_SIZES:
            raise ValueError(
                f"hold is {self.hold}; it must be 0, "
                f"or a power of two from {_HOLD_SIZES[0]} to {_HOLD_SIZES[-1]}"
            )

    def cycles(self, key_size: int) -> int:
        """From one block of text to the next, on the widest stream, by the key's bytes."""
        if self.unrolled:
            return 1
        round_keys = key_size // packets.WORD_BYTES + 7
        return round_keys * (packets.BLOCK_WORDS if self.folded else 1)

    @property
    def streams(self) -> tuple[Stream, ...]:
        return packets.SINK, packets.SOURCE, *(packets.WIDE_STREAMS if self.unrolled else ())

    @property
    def narrow(self) -> "Aesgcm":
        return replace(self, unrolled=False)

    @property
    def _patience(self) -> int:
        """A power of two, and more than any word waits for the core itself: while a folded one
        expands a 256-bit key, or while a forgery is erased at two bytes a cycle. The wide streams
        keep a word waiting until their message ends, which no bound can cover."""
        return max(512, self.hold)

    @property
    def wait_bound(self) -> int:
        return self._patience + 3

    def create(self) -> wiring.Component:
        datapath = (
            UnrolledDatapath(self.hold)
            if self.unrolled
            else LoopedDatapath(folded=self.folded, tower=self.tower, hold=self.hold)
        )
        return Aead(self, datapath, hold=self.hold, patience=self._patience)

    def constants(self) -> Mapping[str, Constant]:
        return {
            **{f"command_{each.name}": each.value for each in packets.Command},
            **{f"verdict_{each.name}": each.value for each in packets.Verdict},
            "hold_bytes": self.hold,
            "tag_sizes": sum(1 << size for size in packets.TAG_SIZES),
        }
