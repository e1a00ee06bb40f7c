"""HQC's two ways to turn random bits into a vector of fixed weight.

Both find a position, read its bit to see whether it is taken, and set a bit. The steps are the
same whatever they find: a position that is dropped is written too, with nothing added. The
next position is being found meanwhile.

- Noise. For i from the weight less 1 down to 0, a word r gives i + ⌊r·(n − i) / 2^32⌋. If that is
  taken, the position is i, which is free because all those so far are above it.
- A key. A candidate of three bytes gives its remainder mod n. It is dropped if that is taken, or
  if it lies in the last, incomplete run of n values below 2^24, which would bias the result.
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import exact_log2

from litegf.gateware.expressions import delayed, wire
from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.hqc.intake import TAKER
from litegf.gateware.hqc.operations import (
    CANDIDATE_BYTES,
    MAX_CANDIDATES,
    MAX_WEIGHT,
    MIN_BITS,
    POSITION_BITS,
)
from litegf.gateware.hqc.vector import LATENCY, OFFSET_BITS, UNIT

_CANDIDATE_BITS = 8 * CANDIDATE_BYTES
_QUOTIENT_BITS = _CANDIDATE_BITS - exact_log2(MIN_BITS)
_CANDIDATES = range(MAX_CANDIDATES + 1)

KEY_CYCLES = CANDIDATE_BYTES + _QUOTIENT_BITS + 3  # the most for a candidate
# The cycles after a position is found, at which its word is read, looked at, and written.
_PROBE, _CHECK, _SET = 0, LATENCY + 1, LATENCY + 3
PLACING_CYCLES = _SET + 1


class Sampler(wiring.Component):
    """A key's draw passes over the candidates that earlier ones needed. So the same input, given
    again, yields the next vector, and nothing outside learns where that one's candidates begin."""

    def __init__(self) -> None:
        super().__init__(
            {
                **UNIT,
                **TAKER,
                "start_noise": In(1),
                "start_key": In(1),
                "weight": In(range(MAX_WEIGHT + 1)),
                "candidates": In(_CANDIDATES),
                "too_few": Out(1),  # some key's candidates did not give its weight
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        n, random = self.length, self.input
        for_key, missing = Signal(), Signal.like(self.weight)
        seen, total = Signal(_CANDIDATES), Signal(_CANDIDATES)
        position, product = Signal(POSITION_BITS), Signal(WORD_BITS)
        candidate, lane = Signal(_CANDIDATE_BITS), Signal(2)
        # The bits that the multiplier or the divider has yet to take, the next one lowest.
        bits, step = Signal(POSITION_BITS), Signal(range(POSITION_BITS))
        i = delayed(m, (missing - 1)[: len(missing)])
        final = delayed(m, Mux(for_key, seen == total, i == 0))

        # A register for each state, so that none needs decoding.
        rests, multiplies, adds, gathers, splits, divides, found = (Signal() for _ in range(7))
        comes = wire(m, self.wants & self.offered)
        multiplied, gathered, divided = (
            step == count - 1
            for count in (POSITION_BITS, CANDIDATE_BYTES, CANDIDATE_BYTES + _QUOTIENT_BITS)
        )
        goes_on = found & ~final
        m.d.sync += [
            self.expects.eq(self.start_noise | self.start_key | self.expects & ~(found & final)),
            rests.eq(self.start_noise | goes_on & ~for_key),
            self.wants.eq(
                self.start_key
                | rests
                | self.wants & ~self.offered
                | gathers & ~gathered & lane.all()
                | goes_on & for_key & (lane == 0)
            ),
            multiplies.eq(comes & ~for_key | multiplies & ~multiplied),
            adds.eq(multiplies & multiplied),
            gathers.eq(
                for_key & (comes | goes_on & (lane != 0)) | gathers & ~gathered & ~lane.all()
            ),
            splits.eq(gathers & gathered),
            divides.eq(splits | divides & ~divided),
            found.eq(adds | divides & divided),
        ]

        with m.If(~self.expects):
            m.d.sync += [seen.eq(0), total.eq(self.candidates)]
        with m.If(self.start_noise | self.start_key):
            m.d.sync += [missing.eq(self.weight), for_key.eq(self.start_key)]
        with m.If(found):
            m.d.sync += step.eq(0)
        with m.Elif(multiplies | gathers | divides):
            m.d.sync += step.eq(step + 1)

        m.d.sync += [bits.eq(bits[1:]), product.eq(0)]
        with m.If(self.wants):
            m.d.sync += bits.eq(n - i)
        with m.If(multiplies):
            m.d.sync += product.eq((product + Mux(bits[0], random, 0))[1:])
        with m.If(adds):
            m.d.sync += position.eq(i + product[-POSITION_BITS:])

        with m.If(gathers):
            m.d.sync += candidate.eq(Cat(candidate[8:], random.word_select(lane, 8)))
            m.d.sync += lane.eq(lane + 1)
        with m.If(splits):
            m.d.sync += [
                position.eq(candidate[_QUOTIENT_BITS:]),
                bits.eq(candidate[:_QUOTIENT_BITS][::-1]),
                seen.eq(seen + 1),
            ]
        with m.If(divides):
            doubled = Cat(bits[0], position)
            less = wire(m, doubled - n)
            m.d.sync += position.eq(Mux(less[-1], doubled, less))

        # Its run ends n − 1 − remainder above it, and ~candidate values lie above it.
        reach = delayed(m, (Cat(1, ~candidate[:POSITION_BITS]) + Cat(1, position))[1:])
        unbiased = delayed(m, delayed(m, ~candidate[POSITION_BITS:].all()) | (reach >= n))
        self._place(m, found, position, for_key, missing, i, seen, unbiased)
        return m

    def _place(
        self,
        m: Module,
        found: Value,
        position: Value,
        for_key: Value,
        missing: Signal,
        one_fewer: Value,
        seen: Value,
        unbiased: Value,
    ) -> None:
        """Sets a bit for each position that is `found`. `unbiased` follows two cycles later."""
        age, spot = Signal(PLACING_CYCLES), Signal.like(position)
        number, used, usable = Signal(_CANDIDATES), Signal(_CANDIDATES), Signal()
        offset = spot[:OFFSET_BITS]
        byte = delayed(m, self.word.word_select(offset[3:], 8))
        taken = delayed(m, byte.bit_select(offset[:3], 1))
        wanted = delayed(m, missing.any() & (number > used))
        m.d.sync += age.eq(Cat(found, age))
        with m.If(found):
            m.d.sync += [spot.eq(position), number.eq(seen)]
        with m.If(age[_PROBE + 1]):
            m.d.sync += usable.eq(~for_key | unbiased & wanted)
        with m.If(age[_CHECK + 1] & taken):
            m.d.sync += [usable.eq(~for_key), spot.eq(missing)]
        with m.If(Mux(for_key, age[_SET] & usable, found)):
            m.d.sync += missing.eq(one_fewer)
        with m.If(for_key & age[_SET] & usable):
            m.d.sync += used.eq(number)

        with m.If(age[_PROBE] | age[_SET]):
            m.d.comb += self.access.address.eq(spot[OFFSET_BITS:])
        m.d.comb += [
            self.access.writes.eq(age[_SET]),
            self.access.addend.eq((age[_SET] & usable) << offset),
            self.active.eq(delayed(m, self.expects | age[:-1].any()) | self.expects),
        ]
        with m.If(~self.active & for_key & missing.any()):
            m.d.sync += self.too_few.eq(1)
