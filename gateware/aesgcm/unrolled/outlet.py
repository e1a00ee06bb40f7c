"""Answers wait here: for `wide_source`, which may stall, and plaintext also for its verdict."""

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litegf.gateware.aesgcm.packets import (
    BLOCK_BITS,
    BLOCK_BYTES,
    VERDICT_BITS,
    WIDE_SOURCE,
    Verdict,
)
from litegf.gateware.aesgcm.unrolled.intake import BYTE_INDEX_BITS
from litegf.gateware.aesgcm.unrolled.lanes import flushed, lanes_up_to
from litegf.gateware.expressions import delayed, wire

# More than the slots that may still come once there is no `room`.
_UNDER_WAY = 64

# A block of text, or the tag and verdict that close an answer.
Entry = data.StructLayout(
    {
        "block": BLOCK_BITS,
        "final_byte": BYTE_INDEX_BITS,
        "final": 1,  # the closing entry is the next one
        "closes": 1,
        "verdict": VERDICT_BITS,
    }
)


class Outlet(wiring.Component):
    """A ring. An `entry` that is `held` can't leave before a later one that isn't. One that
    `rewinds` takes the place of the held ones. Without `put`, `entry` must be 0.

        swept ≤ head ≤ released ≤ tail

    Between entries, the write port erases what has left or was rewound, and after a reset all.
    """

    def __init__(self, hold: int) -> None:
        # Twice the hold, so that the longest plaintext can leave while the next one comes.
        self._depth = max(2 * hold // BLOCK_BYTES, 4 * _UNDER_WAY)
        super().__init__(
            {
                "put": In(1),
                "entry": In(Entry),
                "held": In(1),
                "rewinds": In(1),
                "room": Out(1),
                "source": Out(WIDE_SOURCE.signature),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        depth, source = self._depth, self.source
        m.submodules.ring = ring = Memory(
            shape=Entry.size, depth=depth, init=[], attrs={"no_rw_check": 1}
        )
        write, read = ring.write_port(), ring.read_port()
        # A bit more than an address tells a full ring from an empty one.
        head, released, tail = (Signal(exact_log2(depth) + 1) for _ in range(3))
        swept = Signal.like(head, init=depth)

        stale, after = swept != head, Mux(self.rewinds, released + 1, tail + 1)
        m.d.comb += write.data.eq(flushed(m, self.entry.as_value()))
        m.d.sync += [
            write.en.eq(self.put | stale),
            write.addr.eq(Mux(self.rewinds, released, Mux(self.put, tail, swept))),
            self.room.eq(delayed(m, (tail - head)[: len(head)]) < depth - _UNDER_WAY),
        ]
        with m.If(Mux(self.put, (tail ^ swept) == depth, stale)):
            m.d.sync += swept.eq(swept + 1)
        with m.If(self.rewinds):
            m.d.sync += swept.eq((released + 1) ^ depth)
        with m.If(self.put):
            m.d.sync += tail.eq(after)
        with m.If(self.put & ~self.held):
            m.d.sync += released.eq(after)

        moves = wire(m, ~source.valid | source.ready, "moves")
        available, fetched = head != delayed(m, released), Signal()
        entry, is_text, is_closing = Signal(Entry, reset_less=True), Signal(), Signal()
        m.d.comb += [read.en.eq(moves), read.addr.eq(head)]
        with m.If(moves):
            closes = Entry(read.data).closes
            m.d.sync += [
                fetched.eq(available),
                entry.eq(read.data),
                is_text.eq(fetched & ~closes),
                is_closing.eq(fetched & closes),
            ]
            with m.If(available):
                m.d.sync += head.eq(head + 1)
        self._offer(m, moves, entry, is_text, is_closing)
        return m

    def _offer(
        self, m: Module, moves: Value, entry: data.View, is_text: Value, is_closing: Value
    ) -> None:
        """The final block of text waits for its tag, and they leave as one beat."""
        beat, waits, inside = self.source.p, Signal(), Signal()
        goes = is_closing | is_text & ~entry.final
        with m.If(moves & ~waits):
            m.d.sync += [beat.data.eq(entry.block), beat.keep.eq(lanes_up_to(entry.final_byte))]
        with m.If(moves):
            m.d.sync += [
                self.source.valid.eq(goes),
                waits.eq(~is_closing & (waits | is_text & entry.final)),
                beat.tag.eq(entry.block),
                beat.verdict.eq(entry.verdict),
                beat.failed.eq(entry.verdict != Verdict.DONE),
                beat.last.eq(is_closing),
                beat.first.eq(~inside),
            ]
            with m.If(goes):
                m.d.sync += inside.eq(~is_closing)
        # Between entries, `entry` may show one that is still held.
        with m.If(moves & ~waits & ~is_text):
            m.d.sync += [beat.data.eq(0), beat.keep.eq(0)]
        with m.If(moves & ~is_closing):
            m.d.sync += [beat.tag.eq(0), beat.verdict.eq(0), beat.failed.eq(0)]
