"""Looks for the sync marker at every bit, and keeps the beat of the frames.

It only proposes where blocks begin, and proposes all that may. The Reed-Solomon decoder says which
were real. So a false marker hides no frame, and the lock serves only to bridge damaged markers and
to tell a lost frame from noise.
"""

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.channel.conventions import MARKER, MARKER_BITS
from litegf.gateware.channel.settings import TOLERANCE
from litegf.gateware.channel.streams import BIT_SOURCE
from litegf.gateware.expressions import delayed

# Markers on end that may be missing before the lock is lost.
MOST_MISSES = 4
# Noise has a marker with so few wrong bits once in 65 million bits.
_CLEAR_ERRORS = 1
_SEARCH_LATENCY = 5

# What is known of a block before it is decoded. With no flag, it is a marker off the beat.
CLAIM = data.StructLayout(
    {
        "on_beat": 1,
        "new_beat": 1,
        "sure": 1,  # a frame was sent here
        "inside": 1,  # it begins amid a sure block, too far from either end to be a rival
    }
)
# A bit, and whether a block may begin after it.
MARKED_BIT = data.StructLayout({"data": 1, "last": 1, "opens": 1, "inverted": 1, "claim": CLAIM})


class Synchroniser(wiring.Component):
    """`symbols` and `errors` are those of the blocks that have a sure marker."""

    def __init__(self, block_bytes: int, rival_bytes: int) -> None:
        self._period, self._rival_bits = 8 * block_bytes + MARKER_BITS, 8 * rival_bytes
        super().__init__(
            {
                "tolerance": In(TOLERANCE),
                "takes": In(1),
                "bit": In(BIT_SOURCE.layout),
                "valid": Out(1),
                "marked": Out(MARKED_BIT),
                "locked": Out(1),
                "steady": Out(1),
                "loses_lock": Out(1),
                "symbols": Out(2),
                "errors": Out(2),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        hit, clear, inverted = self._search(m)
        valid = delayed(m, self.takes, _SEARCH_LATENCY)
        bit = BIT_SOURCE.layout(delayed(m, self.bit.as_value(), _SEARCH_LATENCY))
        marked, claim, locked, steady = self.marked, self.marked.claim, self.locked, self.steady
        left, near, due = Signal(range(self._period)), Signal(), Signal()
        beating, misses = Signal(), Signal(range(MOST_MISSES + 1))
        polarity, inside = Signal(), Signal()

        m.d.sync += [
            self.valid.eq(valid),
            marked.eq(0),
            marked.data.eq(bit.data),
            marked.last.eq(bit.last),
            marked.inverted.eq(inverted),
            *(each.eq(0) for each in (self.loses_lock, self.symbols, self.errors)),
        ]
        with m.If(valid):
            # A clear marker takes a steady lock over only if it is a little early, as after a slip.
            takes_over = hit & (~locked | clear & (~steady | near))
            # `left` is loaded a bit late, which keeps this decision off its enable.
            restarts = Signal()
            m.d.sync += [
                restarts.eq(due | takes_over),
                left.eq(left - 1),
                near.eq(near | beating & ~restarts & (left == MARKER_BITS)),
                due.eq(near & (left[:5] == 1)),
                marked.opens.eq(hit),
                claim.inside.eq(inside),
            ]
            with m.If(steady & ~restarts & (left == self._period - self._rival_bits)):
                m.d.sync += inside.eq(1)
            with m.If(left == self._rival_bits + MARKER_BITS):
                m.d.sync += inside.eq(0)
            with m.If(restarts):
                m.d.sync += left.eq(self._period - 2)
            with m.If(due | takes_over):
                m.d.sync += [near.eq(0), due.eq(0), claim.on_beat.eq(1)]
            with m.If(hit & due | takes_over):
                sure = due | clear
                m.d.sync += [
                    *(each.eq(sure) for each in (claim.sure, locked, steady)),
                    claim.new_beat.eq(~due),
                    self.loses_lock.eq(locked & ~due),
                    beating.eq(1),
                    misses.eq(0),
                    polarity.eq(inverted),
                ]
            with m.Elif(due):
                guesses = locked & (misses != MOST_MISSES)
                m.d.sync += [
                    *(each.eq(guesses) for each in (marked.opens, locked, beating)),
                    marked.inverted.eq(polarity),
                    self.loses_lock.eq(locked & ~guesses),
                    steady.eq(0),
                    misses.eq(misses + 1),
                ]
            with m.If(steady & ~near):
                m.d.sync += [self.symbols.eq(bit.symbols), self.errors.eq(bit.errors)]
        return m

    def _search(self, m: Module) -> tuple[Value, Value, Value]:
        """Whether the last 32 bits are within the tolerance, are nearly exact, and are inverted."""
        window = Signal(MARKER_BITS)
        with m.If(self.takes):
            m.d.sync += window.eq(Cat(self.bit.data, window))
        wrong = window ^ MARKER
        counts = [delayed(m, _count(wrong[i : i + 4])) for i in range(0, MARKER_BITS, 4)]
        halves = [delayed(m, Value.cast(sum(counts[i : i + 4]))[:5]) for i in (0, 4)]
        errors = delayed(m, halves[0] + halves[1])
        inverse_limit = delayed(m, (MARKER_BITS - self.tolerance)[:6])
        return (
            delayed(m, (errors <= self.tolerance) | (errors >= inverse_limit)),
            delayed(m, (errors <= _CLEAR_ERRORS) | (errors >= MARKER_BITS - _CLEAR_ERRORS)),
            delayed(m, errors[4:].any()),
        )


def _count(bits: Value) -> Value:
    """The ones among a few bits, as a table: adders would take carry chains."""
    values = range(1 << len(bits))
    return Cat(
        bits.matches(*(value for value in values if value.bit_count() >> i & 1))
        for i in range(len(bits).bit_length())
    )
