"""Finds the symbol at which the code's period begins, without decoding.

In the right phase, certain symbols add up to a constant, unless one of them is wrong. In any other
phase, and in noise, their sum is random. So each phase has a score: a check that holds adds 1, one
that fails takes 1 away, and one with a weak symbol counts for nothing. Old checks fade.
"""

from itertools import pairwise

from amaranth import Array, Cat, Module, Mux, Signal, Value, signed
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.channel.conventions import CONVOLUTIONS, Convolution
from litegf.gateware.channel.settings import CONVOLUTION, looked_up
from litegf.gateware.channel.trellis import PAIR
from litegf.gateware.expressions import delayed

# The words that have been taken, from a check's own on, when `jumps` reports it.
PAIRING_LATENCY = 6
_WEAK_LEVEL = 1
_HALF_LIFE = 512  # in words
_SCORE = signed((2 * _HALF_LIFE).bit_length() + 1)
# The lead that takes over: with no lock, in a fade, while steady, and with a lock on hard symbols.
# Soft noise now and then gives the first, and hardly ever the second.
_LEADS = {
    "1/2": (18, 36, 96, 127),
    "2/3": (11, 22, 64, 72),
    "3/4": (8, 14, 56, 80),
    "5/6": (5, 8, 40, 64),
    "7/8": (4, 5, 32, 56),
}
# With no markers there is no lock, and the first lead must also hold through a weak signal.
_UNFRAMED_LEADS = {"1/2": 24, "2/3": 16, "3/4": 14, "5/6": 10, "7/8": 8}
_HARD_SYMBOLS = 32  # on end, none of them weak
_REST = 256  # words after a jump, which bound the time that noise can waste


def _words(code: Convolution) -> int:
    """After so many, a phase's check ends at the same symbol of a word again."""
    return code.symbols if code.symbols % 2 else code.symbols // 2


class Pairing(wiring.Component):
    """`jumps` pulses when another phase has taken the lead. A period of it ends at symbol `lane`
    of a word.

    A jump breaks the frames' beat, by which those lost in a fade are counted. So a phase needs a
    longer lead while `locked`, most of all among hard symbols, where every check of noise counts.

    Everything moves only at a `step`, so stalls change nothing.
    """

    def __init__(self, *, framed: bool) -> None:
        self._leads = {
            rate: (first if framed else _UNFRAMED_LEADS[rate], *others)
            for rate, (first, *others) in _LEADS.items()
        }
        super().__init__(
            {
                "convolution": In(CONVOLUTION),
                "locked": In(1),
                "steady": In(1),
                "step": In(1),
                "symbols": In(PAIR),
                "jumps": Out(1),
                "lane": Out(1, init=1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        last_slot = looked_up(m, self.convolution, lambda code: _words(code) - 1)
        # Where the period is odd, one lane sees every phase.
        lanes = [
            looked_up(m, self.convolution, lambda code: code.symbols % 2 == 0),
            looked_up(m, self.convolution, lambda code: code.is_coded),
        ]
        span = 2 + max(code.check[-1] for code in CONVOLUTIONS if code.is_coded)
        bits, strong = Signal(span, reset_less=True), Signal(span)
        lead = self._lead(m, strong)
        slot, own_slot = Signal.like(last_slot, reset_less=False), Signal(len(last_slot))
        age, halves, settling = Signal(range(_HALF_LIFE)), Signal(), Signal(init=1)
        rest, bar = Signal(range(_REST + 1), init=_REST), Signal(_SCORE)

        m.d.sync += self.jumps.eq(0)
        with m.If(self.step):
            newest = (self.symbols[1], self.symbols[0])
            m.d.sync += [
                bits.eq(Cat(*(symbol.bit for symbol in newest), bits)),
                strong.eq(Cat(*(symbol.level > _WEAK_LEVEL for symbol in newest), strong)),
                slot.eq(Mux(slot == 0, last_slot, slot - 1)),
                age.eq(age + 1),
                halves.eq((age[2:] == 0) & (age[:2] <= last_slot)),
                # Scores that are halved can't be compared with those that aren't yet.
                settling.eq(age[4:] == 0),
                rest.eq(rest + ~rest[-1]),
            ]
            votes = [self._vote(m, bits[1 - lane :], strong[1 - lane :]) for lane in range(2)]
            scores = [self._score(m, vote, last_slot, halves) for vote in votes]
            scored_slot = delayed(m, slot, 3)
            with m.If(scored_slot == own_slot):
                # A score below zero is chance, and no reason to leave.
                floored = [Mux(score[-1], 0, score[:-1]) for score in scores]
                m.d.sync += bar.eq(Mux(self.lane, floored[1], floored[0]) + lead)
            ahead = [delayed(m, used & (s > bar)) for used, s in zip(lanes, scores, strict=True)]
            judged_slot = delayed(m, scored_slot)
            with m.If(Cat(ahead).any() & rest[-1] & ~settling):
                m.d.sync += [
                    self.jumps.eq(1),
                    self.lane.eq(ahead[1]),
                    own_slot.eq(judged_slot),
                    rest.eq(0),
                ]
        return m

    def _lead(self, m: Module, strong: Value) -> Value:
        hard = delayed(m, strong[:_HARD_SYMBOLS].all())
        column = delayed(m, Mux(self.locked, Mux(hard, 3, Mux(self.steady, 2, 1)), 0))
        rows = Array(Array(self._leads[code.rate])[column] for code in CONVOLUTIONS)
        return delayed(m, Value.cast(rows[self.convolution]))

    def _vote(self, m: Module, bits: Value, strong: Value) -> Value:
        """Two steps later: 1, -1 or 0."""
        fails, counts = [], []
        for code in CONVOLUTIONS:
            ages = code.check if code.is_coded else ()
            # Each generator has an odd number of taps.
            fails.append(delayed(m, Cat(bits[age] for age in ages).xor() ^ code.inverts))
            counts.append(delayed(m, Cat(strong[age] for age in ages).all()))
        failed, counted = Array(fails)[self.convolution], Array(counts)[self.convolution]
        return delayed(m, Cat(counted, counted & failed)).as_signed()

    def _score(self, m: Module, vote: Value, last_slot: Value, halves: Value) -> Value:
        """The scores of a lane's phases go round a ring. Returns the newest."""
        ring = [Signal(_SCORE, name="score") for _ in range(max(map(_words, CONVOLUTIONS)))]
        oldest = Signal(_SCORE)
        m.d.comb += oldest.eq(Array(ring)[last_slot])
        m.d.sync += ring[0].eq(Mux(halves, oldest >> 1, oldest) + vote)
        m.d.sync += [later.eq(earlier) for earlier, later in pairwise(ring)]
        return ring[0]
