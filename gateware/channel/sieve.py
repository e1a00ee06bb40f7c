"""Lets through only the decoded blocks that are frames, and counts those that were lost.

A block that decodes may still be no frame:

- A dead carrier or an idle pattern is a codeword, with the 255-bit randomiser or without one.
- So is that randomiser's own sequence at any phase. It passes only behind a sure marker.
- Noise decodes now and then if the parity is short, nearly always with the most corrections that
  the code makes. So many pass only behind a sure marker too.
- The code is cyclic, so it corrects a frame that is cut out a few bytes early or late into another.
  Of such rivals, the one with the fewest corrections is the frame. Where frames are much alike,
  a block from the middle of one decodes too, so frames may not overlap.
"""

from itertools import accumulate
from math import comb, lcm

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from litegf.gateware.catalogue.codes import ReedSolomon
from litegf.gateware.channel.conventions import RANDOMISERS
from litegf.gateware.channel.extractor import NOTE
from litegf.gateware.channel.outlet import Outlet
from litegf.gateware.channel.randomiser import Randomiser, continued
from litegf.gateware.channel.settings import RANDOMISER
from litegf.gateware.channel.streams import CORRECTED, CORRECTED_SINK, FRAME_SOURCE
from litegf.gateware.channel.synchroniser import MOST_MISSES
from litegf.gateware.expressions import delayed

# The most blocks that may be between `block_source` and `corrected_sink`.
MOST_BLOCKS_AWAY = 32
_NOISE_PASSES = 1e-12  # at most, of the blocks that have no sure marker


def idle_period(frame_bytes: int, depth: int) -> int:
    """A frame that goes on the air with this period, in bytes, is taken for an idle carrier."""
    period = lcm(15, depth)
    return period if 2 * period <= frame_bytes else depth


def _safe_corrections(code: ReedSolomon, depth: int) -> int:
    """The most in a block that noise can be trusted not to need."""
    # A bound: it counts every way to spread so many over the block's words.
    chances = (
        comb(depth * code.n, count) * 255**count / 256 ** (depth * code.parity_symbols)
        for count in range(depth * code.radius + 1)
    )
    return sum(chance <= _NOISE_PASSES for chance in accumulate(chances)) - 1


class Sieve(wiring.Component):
    """`passes`, `lost` and `corrections` are what to add to the counters in this cycle."""

    def __init__(self, code: ReedSolomon, depth: int) -> None:
        self._code, self._frame_bytes, self._depth = code, depth * code.k, depth
        super().__init__(
            {
                "randomiser": In(RANDOMISER),
                "noted": In(1),
                "note": In(NOTE),
                "sink": In(CORRECTED_SINK.signature),
                "source": Out(FRAME_SOURCE.signature),
                "moving": Out(1),
                "passes": Out(1),
                "lost": Out(range(MOST_MISSES + 2)),
                "corrections": Out(range(depth << CORRECTED["errors"].width)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sink, size = self.sink, self._frame_bytes
        place_bits = ceil_log2(size)
        m.submodules.outlet = outlet = Outlet(FRAME_SOURCE)
        m.submodules.frames = frames = Memory(
            shape=8, depth=2 << place_bits, init=[], attrs={"no_rw_check": 1}
        )
        write, read = frames.write_port(), frames.read_port()
        wiring.connect(m, outlet.source, wiring.flipped(self.source))

        # A block is taken, then judged, and then any frame is given. `opens` begins the next.
        opens, place, final = Signal(init=1), Signal(place_bits), Signal()
        taken = sink.valid & sink.ready
        with m.If(taken):
            m.d.sync += [place.eq(place + 1), final.eq(place == size - 2), sink.ready.eq(~final)]
        m.d.sync += opens.eq(0)
        with m.If(opens):
            m.d.sync += [place.eq(0), final.eq(0), sink.ready.eq(1)]
        valid, at = delayed(m, taken), delayed(m, place)
        word, slot = CORRECTED(delayed(m, sink.p.data)), Signal()
        m.d.comb += [write.en.eq(valid), write.addr.eq(Cat(at, slot)), write.data.eq(word.data)]

        failed, errors = Signal(), Signal.like(self.corrections)
        with m.If(valid & delayed(m, place < self._depth)):
            m.d.sync += [failed.eq(failed | word.failed), errors.eq(errors + word.errors)]
        with m.If(opens):
            m.d.sync += [failed.eq(0), errors.eq(0)]
        varies = self._varies_on_air(m, opens, valid, at, word.data)
        convinces = self._is_no_sequence(m, opens, valid, at, word.data)
        if (safe := _safe_corrections(self._code, self._depth)) < self._depth * self._code.radius:
            convinces &= delayed(m, errors <= safe)

        judges = delayed(m, taken & final, 5)
        note = self._note(m, judges)
        found, fewest = Signal(), Signal.like(errors)
        covered = Signal()  # the last sure block was a frame
        overlaps = covered & note.claim.inside
        good = delayed(m, ~failed & varies & (convinces | note.claim.sure) & ~overlaps)
        fewer = delayed(m, ~found | (errors < fewest))
        claim = Signal.like(note.claim)
        with m.If(judges):
            m.d.sync += [
                claim.eq(claim.as_value() | note.claim.as_value()),
                opens.eq(note.rivalled),
            ]
        with m.If(judges & good & fewer):
            m.d.sync += [found.eq(1), fewest.eq(errors), slot.eq(~slot)]

        # Blocks on the beat that fail with no sure marker were frames only if the beat goes on.
        settles, doubted = delayed(m, judges & ~note.rivalled), Signal(range(MOST_MISSES + 1))
        giving, earlier = Signal(), Mux(claim.new_beat, 0, doubted)
        m.d.sync += [each.eq(0) for each in (self.passes, self.lost, self.corrections)]
        with m.If(settles):
            m.d.sync += [found.eq(0), claim.eq(0), giving.eq(found), opens.eq(~found)]
            with m.If(claim.sure):
                m.d.sync += covered.eq(found)
            with m.If(found):
                m.d.sync += [self.passes.eq(1), self.corrections.eq(fewest), doubted.eq(0)]
            with m.If(claim.on_beat & (found | claim.sure)):
                m.d.sync += [self.lost.eq(earlier + ~found), doubted.eq(0)]
            with m.Elif(claim.on_beat):
                m.d.sync += doubted.eq(earlier + 1)

        given, gives_last = Signal(place_bits), Signal()
        gives = giving & outlet.room
        m.d.comb += read.addr.eq(Cat(given, ~slot))
        with m.If(gives):
            m.d.sync += [given.eq(given + 1), gives_last.eq(given == size - 2)]
        with m.If(gives & gives_last):
            m.d.sync += [giving.eq(0), opens.eq(1)]
        with m.If(opens):
            m.d.sync += [given.eq(0), gives_last.eq(0)]
        m.d.sync += [
            outlet.valid.eq(delayed(m, gives)),
            outlet.payload.data.eq(read.data),
            outlet.payload.last.eq(delayed(m, gives_last)),
            self.moving.eq(valid | giving | self.source.valid),
        ]
        return m

    def _note(self, m: Module, used: Value) -> Value:
        """The oldest. Notes never hold the extractor up, so the sieve may be left unconnected."""
        m.submodules.notes = notes = Memory(
            shape=NOTE, depth=MOST_BLOCKS_AWAY, init=[], attrs={"no_rw_check": 1}
        )
        write, read = notes.write_port(), notes.read_port()
        m.d.comb += [write.en.eq(self.noted), write.data.eq(self.note)]
        m.d.sync += [write.addr.eq(write.addr + self.noted), read.addr.eq(read.addr + used)]
        return read.data

    def _varies_on_air(
        self, m: Module, opens: Value, valid: Value, at: Value, byte: Value
    ) -> Value:
        period = idle_period(self._frame_bytes, self._depth)
        m.submodules.randomiser = randomiser = Randomiser()
        m.submodules.aired = aired = Memory(
            shape=8, depth=1 << ceil_log2(period + 1), init=[], attrs={"no_rw_check": 1}
        )
        write, read = aired.write_port(), aired.read_port()
        m.d.comb += [
            randomiser.chosen.eq(self.randomiser),
            randomiser.restarts.eq(opens),
            randomiser.steps.eq(valid),
            write.en.eq(valid),
            write.addr.eq(at + period),
            write.data.eq(byte ^ randomiser.byte),
            read.addr.eq(at),
        ]
        compares = delayed(m, valid & (at >= period))
        return _ever(m, opens, compares & (delayed(m, write.data) != read.data))

    def _is_no_sequence(
        self, m: Module, opens: Value, valid: Value, at: Value, byte: Value
    ) -> Value:
        """In the short sequence, or its inverse, a byte differs from what the one before foretells
        by a constant."""
        before, surprise = Signal(8), Signal(8)
        foretold = Cat(continued(RANDOMISERS["255"], list(before)[::-1], 8)[::-1])
        with m.If(valid):
            m.d.sync += [before.eq(byte), surprise.eq(byte ^ foretold)]
            earlier = delayed(m, surprise)
        return _ever(m, opens, delayed(m, valid & (at >= 2)) & (surprise != earlier))


def _ever(m: Module, opens: Value, event: Value) -> Value:
    """Whether it has happened in this block, two cycles late."""
    seen = Signal()
    m.d.sync += seen.eq(~opens & (seen | delayed(m, event)))
    return seen
