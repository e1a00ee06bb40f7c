"""The memory that holds the vector, and what the units that work on it have in common."""

from amaranth import Module, Mux, Signal
from amaranth.lib import data, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litegf.gateware.expressions import delayed
from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.hqc.operations import POSITION_BITS

OFFSET_BITS = exact_log2(WORD_BITS)  # of a position, those that choose a bit within a word
ADDRESS_BITS = POSITION_BITS - OFFSET_BITS

# Block RAM takes most of a cycle, so it has registers on both sides.
LATENCY = 3

# An access makes the old word plus `addend`, or with `replaces` just `addend`. That shows in `word`
# after the latency, and `writes` stores it. All zeros reads word 0, so a clear leaves no old word.
ACCESS = data.StructLayout(
    {"address": ADDRESS_BITS, "writes": 1, "replaces": 1, "addend": WORD_BITS}
)

UNIT = {
    "length": In(POSITION_BITS),
    "active": Out(1),  # it has a job
    "access": Out(ACCESS),  # all zeros while it has none
    "word": In(WORD_BITS),
}


class Vector(wiring.Component):
    """After a write, the next access to that word must wait out the latency."""

    def __init__(self, bits: int) -> None:
        self._words = -(-bits // WORD_BITS)
        super().__init__({"access": In(ACCESS), "word": Out(WORD_BITS)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.memory = memory = Memory(
            shape=WORD_BITS, depth=self._words, init=[], attrs={"no_rw_check": 1}
        )
        read, write = memory.read_port(), memory.write_port()
        reading, fetched = Signal(ACCESS), Signal(ACCESS)
        m.d.sync += [
            reading.eq(self.access),
            fetched.eq(reading),
            self.word.eq(Mux(fetched.replaces, 0, read.data) ^ fetched.addend),
        ]
        m.d.comb += [
            read.addr.eq(reading.address),
            write.addr.eq(delayed(m, fetched.address)),
            write.en.eq(delayed(m, fetched.writes)),
            write.data.eq(self.word),
        ]
        return m
