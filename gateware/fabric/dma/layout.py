"""What a SoC's engine is joined to: its streams, and the memories that it may use."""

from dataclasses import dataclass

from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.fabric.adapters.wishbone import WORD_BYTES
from litegf.gateware.fabric.dma.registers import STREAM_NUMBER_BITS, Register
from litegf.gateware.fabric.in_step import FAST
from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.fabric.stream import Stream

ADDRESS_BITS = 30  # of a word's address
# The engine lets go of the bus, and checks its address, whenever it enters a new block.
BLOCK_BYTES = 64
MAX_STREAMS = (1 << STREAM_NUMBER_BITS) - 1


@dataclass(frozen=True)
class Region:
    """Memory, in whole blocks."""

    origin: int
    size: int
    writable: bool = True

    @classmethod
    def inside(cls, origin: int, size: int, *, writable: bool) -> "Region":
        margin = -origin % BLOCK_BYTES
        return cls(origin + margin, max(size - margin, 0) // BLOCK_BYTES * BLOCK_BYTES, writable)


@dataclass(frozen=True, kw_only=True)
class Layout:
    streams: tuple[Stream, ...]  # seen from their cores, and numbered from 1
    regions: tuple[Region, ...]
    bus_master: bool = True  # False where the CPU moves the data
    bus_timeout: int = 1_000_000  # the cycles after which the interconnect makes up an answer
    in_step: bool = False  # the streams are in the fast clock
    spread: bool = False  # and their cores lie so far apart that each needs an outpost

    def __post_init__(self) -> None:
        if len(self.streams) > MAX_STREAMS:
            raise ValueError(f"the DMA engine takes at most {MAX_STREAMS} streams")
        for each in self.streams:
            limits = {
                "data": (each.width, WORD_BITS),
                "sideband": (sideband_bits(each), 1 if each.flow == In else WORD_BITS),
            }
            for part, (bits, limit) in limits.items():
                if bits > limit:
                    name = each.name.replace("__", "'s ")
                    raise ValueError(
                        f"{name} has {bits} bits of {part}; the DMA engine carries {limit}"
                    )

    @property
    def stream_domain(self) -> str:
        return FAST if self.in_step else "sync"

    def numbered(self, flow: wiring.Flow) -> dict[int, Stream]:
        """The sinks (`In`) or the sources (`Out`)."""
        return {n: each for n, each in enumerate(self.streams, start=1) if each.flow == flow}

    def widest(self, flow: wiring.Flow) -> int:
        """The bytes of the largest symbol that goes this way."""
        return max(map(symbol_bytes, self.numbered(flow).values()), default=1)

    def symbols(self, flow: wiring.Flow) -> stream.Signature:
        """A stream that is wide enough to stand for any that goes this way."""
        sideband = max(map(sideband_bits, self.numbered(flow).values()), default=0)
        marks = {"first": 1, "last": 1} if flow == In else {"report": 1}
        fields = {"data": 8 * self.widest(flow), "sideband": sideband, **marks}
        return stream.Signature(data.StructLayout(fields))

    @property
    def stream_members(self) -> dict[str, wiring.Member]:
        return {each.name: each.flow.flip()(each.signature) for each in self.streams}

    @property
    def signature(self) -> wiring.Signature:
        """`ended` is high from a transfer's end until the CPU collects it."""
        members = {"control": In(CONTROL), "ended": Out(1), **self.stream_members}
        return wiring.Signature({**members, "bus": Out(BUS)} if self.bus_master else members)


def attached_name(instance: str, stream: str) -> str:
    return f"{instance}__{stream}"


def symbol_bytes(each: Stream) -> int:
    return next(size for size in (1, 2, WORD_BYTES) if each.width <= 8 * size)


def report_field(source: Stream) -> str:
    """The field that marks the symbols whose sideband is a status to keep."""
    return "report" if "report" in source.fields else "last"


def sideband_fields(each: Stream) -> list[str]:
    return [name for name, _ in each.sideband if each.flow == In or name != report_field(each)]


def sideband_bits(each: Stream) -> int:
    return sum(each.fields[name] for name in sideband_fields(each))


_WISHBONE = {
    "dat_w": Out(WORD_BITS),
    "dat_r": In(WORD_BITS),
    "cyc": Out(1),
    "stb": Out(1),
    "we": Out(1),
    "ack": In(1),
}
# Classic Wishbone with word addresses, seen from the master: the CPU's bus, then the engine's.
CONTROL = wiring.Signature({"adr": Out(range(max(Register) + 1)), **_WISHBONE})
BUS = wiring.Signature(
    {"adr": Out(ADDRESS_BITS), "sel": Out(WORD_BYTES), "err": In(1), **_WISHBONE}
)
