"""Cuts every proposed block out of the bits, and undoes its polarity and the randomiser.

Bits come one a cycle and blocks leave a byte a cycle, so proposals may overlap at no cost.
"""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data, fifo, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from litegf.gateware.channel.outlet import Outlet
from litegf.gateware.channel.randomiser import Randomiser
from litegf.gateware.channel.settings import RANDOMISER
from litegf.gateware.channel.streams import BLOCK_SOURCE
from litegf.gateware.channel.synchroniser import CLAIM, MARKED_BIT
from litegf.gateware.expressions import delayed

_PROPOSALS = 32
_BITS_UNDER_WAY = 64
# Cycles for a block's last bytes to leave, and for what follows from the next proposal to settle.
_PAUSE = 4

# `rivalled`: the next block begins so soon that the code could correct one into the other, shifted.
NOTE = data.StructLayout({"claim": CLAIM, "rivalled": 1})


class Extractor(wiring.Component):
    """`noted` pulses as a block begins to leave. After the bit with `last`, zeros complete the
    blocks that have begun, and then `ended` pulses."""

    def __init__(self, block_bytes: int, rival_bytes: int) -> None:
        self._block_bytes, self._rival_bits = block_bytes, 8 * rival_bytes
        self._ring_bytes = 1 << ceil_log2(3 * block_bytes // 2 + _BITS_UNDER_WAY // 8)
        super().__init__(
            {
                "randomiser": In(RANDOMISER),
                "valid": In(1),
                "marked": In(MARKED_BIT),
                "room": Out(1),
                "ended": Out(1),
                "moving": Out(1),
                "noted": Out(1),
                "note": Out(NOTE),
                "source": Out(BLOCK_SOURCE.signature),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        marked, place = self.marked, range(8 * self._ring_bytes)
        proposal = data.StructLayout({"start": place, "inverted": 1, "claim": CLAIM})
        m.submodules.ring = ring = Memory(
            shape=8, depth=self._ring_bytes, init=[], attrs={"no_rw_check": 1}
        )
        m.submodules.queue = queue = fifo.SyncFIFOBuffered(
            width=proposal.size, depth=_PROPOSALS + 1
        )
        m.submodules.outlet = outlet = Outlet(BLOCK_SOURCE)
        m.submodules.randomiser = randomiser = Randomiser()
        write, read = ring.write_port(), ring.read_port()
        wiring.connect(m, outlet.source, wiring.flipped(self.source))

        # A byte is written again with each of its bits, so that none waits for a later one.
        at, ending, offered = Signal(place), Signal(), Signal(proposal)
        crowded = delayed(m, queue.level >= _PROPOSALS // 2)
        m.d.sync += [
            write.en.eq(self.valid | ending & self.room),
            write.addr.eq(at[3:]),
            queue.w_en.eq(self.valid & marked.opens & (marked.claim.sure | ~crowded)),
            offered.inverted.eq(marked.inverted),
            offered.claim.eq(marked.claim),
        ]
        m.d.comb += [offered.start.eq(at), queue.w_data.eq(offered)]
        with m.If(self.valid | ending & self.room):
            m.d.sync += [at.eq(at + 1), write.data.bit_select(~at[:3], 1).eq(marked.data & ~ending)]

        head, following = Signal(proposal), proposal(queue.r_data)
        holds, reading, pause = Signal(), Signal(), Signal(_PAUSE)
        age, gap = Signal(place), Signal(place)
        complete = delayed(m, age >= 8 * self._block_bytes)
        near = delayed(m, gap <= self._rival_bits) & ~head.claim.inside & ~following.claim.inside
        idle = ~holds & ~pause[0]
        m.d.sync += [
            age.eq(at - head.start),
            gap.eq(following.start - head.start),
            pause.eq(pause[1:]),
            self.room.eq((age < len(place) - _BITS_UNDER_WAY) | idle & ~queue.r_rdy),
            self.noted.eq(0),
            self.moving.eq(ending | reading | self.valid | self.source.valid),
        ]
        m.d.comb += queue.r_en.eq(idle)
        with m.If(idle & queue.r_rdy):
            m.d.sync += [head.eq(following), holds.eq(1), pause.eq(-1)]

        empty = idle & ~queue.r_rdy & ~queue.w_en
        m.d.sync += self.ended.eq(delayed(m, ending & empty, 2) & ending & empty & ~self.ended)
        with m.If(self.valid & marked.last):
            m.d.sync += ending.eq(1)
        with m.If(self.ended):
            m.d.sync += ending.eq(0)

        # One byte more is read than the block has, as it may begin at any bit.
        left = Signal(range(-1, self._block_bytes))
        reads, begun = reading & outlet.room, Signal()
        with m.If(~reading):
            m.d.sync += [read.addr.eq(head.start[3:]), left.eq(self._block_bytes - 1), begun.eq(0)]
        with m.If(holds & ~pause[0] & complete & ~reading):
            m.d.sync += [
                reading.eq(1),
                self.noted.eq(1),
                self.note.claim.eq(head.claim),
                self.note.rivalled.eq(near & queue.r_rdy),
            ]
        with m.If(reads):
            m.d.sync += [read.addr.eq(read.addr + 1), left.eq(left - 1), begun.eq(1)]
        with m.If(reads & left[-1]):
            m.d.sync += [reading.eq(0), holds.eq(0), pause.eq(-1)]

        two_bytes, aligned = Signal(16, reset_less=True), Signal(8, reset_less=True)
        with m.If(delayed(m, reads)):
            m.d.sync += two_bytes.eq(Cat(read.data, two_bytes))
        gives = delayed(m, reads & begun, 3)
        m.d.sync += [
            aligned.eq((two_bytes << head.start[:3])[8:]),
            outlet.valid.eq(gives),
            outlet.payload.data.eq(Mux(head.inverted, ~aligned, aligned) ^ randomiser.byte),
            outlet.payload.last.eq(delayed(m, left[-1], 3)),
        ]
        m.d.comb += [
            randomiser.chosen.eq(self.randomiser),
            randomiser.restarts.eq(self.noted),
            randomiser.steps.eq(gives),
        ]
        return m
