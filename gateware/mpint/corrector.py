"""Brings a result below P, and gives its digits to the register file.

A result is held both before and after its correction, until its last digit says which one counts.
From that digit:

    0   It is corrected.
    1   Both forms are stored, and the carries are known.
    2   The first digit is read in the form that they chose.
    3   It is written. The others follow, one for each step that a job can take.

As a rule the correction adds or subtracts P. A product modulo 2^255 − 19 comes as r + t·2^255, and
is r + 19t; or 19 more, less 2^255, if that reaches P. Either sum changes only r's lowest bits, and
may carry 1 into the rest. So there the correction adds that carry, and those bits are made apart.
"""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed
from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.mpint.arithmetic import add, mask, piped
from litegf.gateware.mpint.operations import DIGIT_BITS, FOLD, MAX_DIGITS, MODULUS
from litegf.gateware.mpint.reducer import TOP_BITS
from litegf.gateware.mpint.steps import ADDRESS, PLACE_BITS, TAG

LATENCY = 3
_LOW_BITS = 10

# Reads or writes one word of the register file, while no job is under way.
ACCESS = data.StructLayout({"write": 1, "high": 1, "address": ADDRESS, "word": WORD_BITS})
WRITE = data.StructLayout({"halves": 2, "address": ADDRESS, "digit": DIGIT_BITS})


class Corrector(wiring.Component):
    """`tag` is a cycle ahead of `digit`, and `place` comes a cycle after a final one."""

    def __init__(self, *, interval: int) -> None:
        self._interval = interval
        super().__init__(
            {
                "folds": In(1),
                "tag": In(TAG),
                "digit": In(DIGIT_BITS + TOP_BITS),
                "place": In(PLACE_BITS),
                "access": In(stream.Signature(ACCESS, always_ready=True)),
                "write": Out(WRITE),
                "writing": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        index = Signal(range(MAX_DIGITS))
        with m.If(self.tag.result):
            m.d.sync += index.eq(Mux(self.tag.final, 0, index + 1))
        folded = self.tag.special & self.folds
        first, subtracts = piped(m, index == 0), mask(m, ~self.tag.subtract & ~folded, DIGIT_BITS)

        term = Signal(DIGIT_BITS, reset_less=True)
        m.d.sync += term.eq(self._modulus_digit(m, index))
        with m.If(folded):
            m.d.sync += term.eq((index == 0) << _LOW_BITS)

        tag, digit = delayed(m, self.tag), piped(m, self.digit)
        corrected = Signal(DIGIT_BITS + 1, reset_less=True)
        with m.If(tag.result):
            carry = Mux(first, subtracts[0], corrected[-1])
            m.d.sync += corrected.eq(add(self.digit[:DIGIT_BITS], term ^ subtracts, carry))
        low, low_wrapped = self._fold(m, tag.result & first)

        tag, folded, index_now = delayed(m, tag), piped(m, folded, 2), piped(m, index, 2)
        m.submodules.results = results = Memory(shape=2 * DIGIT_BITS, depth=MAX_DIGITS, init=[])
        held, hold = results.read_port(domain="comb"), results.write_port()
        m.d.comb += [hold.addr.eq(index_now), hold.en.eq(tag.result)]
        m.d.comb += hold.data.eq(Cat(digit[:DIGIT_BITS], corrected))

        overflow = digit[DIGIT_BITS]
        out_of_range = Mux(tag.subtract, ~overflow, overflow | corrected[-1]) & tag.corrected
        # The carry changes bit 255 only if r is all ones down to its lowest bits.
        wraps = (digit ^ corrected)[DIGIT_BITS - 1] & low_wrapped[-1]
        address, last = Signal(ADDRESS, reset_less=True), Signal.like(index, reset_less=True)
        at_first, at_last = Signal(reset_less=True), Signal(reset_less=True)
        due = self._pace(m, tag.final)
        with m.If(due):
            m.d.sync += [address.digit.eq(address.digit + 1), self.writing.eq(~at_last)]
            m.d.sync += [last.eq(last - 1), at_last.eq(last == 1), at_first.eq(0)]
        with m.If(tag.final):
            m.d.sync += [self.writing.eq(1), address.digit.eq(0), address.place.eq(self.place)]
            m.d.sync += [last.eq(index_now), at_last.eq(index_now == 0), at_first.eq(folded)]
            needs_correction = piped(m, Mux(folded, wraps | low[-1], out_of_range))
            lowest, was_folded = piped(m, Mux(wraps, low_wrapped, low)), piped(m, folded)

        chosen = Signal(DIGIT_BITS)
        m.d.comb += held.addr.eq(address.digit)
        m.d.comb += chosen.eq(held.data.word_select(needs_correction, DIGIT_BITS))
        with m.If(at_first):
            m.d.comb += chosen[:_LOW_BITS].eq(lowest)
        with m.If(at_last & was_folded):
            m.d.comb += chosen[-1].eq(0)

        access = self.access.p
        word_halves = Mux(self.access.valid & access.write, Mux(access.high, 0b10, 0b01), 0)
        m.d.comb += [
            self.write.halves.eq(delayed(m, due.replicate(2) | word_halves)),
            self.write.address.eq(piped(m, Mux(self.writing, address, access.address))),
            self.write.digit.eq(piped(m, Mux(self.writing, chosen, access.word.replicate(2)))),
        ]
        return m

    def _modulus_digit(self, m: Module, index: Value) -> Value:
        """The multiplier has both memories' read ports, so the correction has its own copy of P."""
        m.submodules.modulus = modulus = Memory(shape=DIGIT_BITS, depth=MAX_DIGITS, init=[])
        read, write = modulus.read_port(domain="comb"), modulus.write_port(granularity=WORD_BITS)
        access = self.access.p
        wanted = self.access.valid & access.write & (access.address.place == MODULUS)
        m.d.comb += [
            read.addr.eq(index),
            write.addr.eq(self.write.address.digit),
            write.data.eq(self.write.digit),
            write.en.eq(delayed(m, Cat(wanted & ~access.high, wanted & access.high))),
        ]
        return read.data

    def _fold(self, m: Module, first: Value) -> tuple[Value, Value]:
        """After the last digit: r's lowest bits plus 19t, and plus 19 more."""
        with m.If(first):
            lowest = piped(m, self.digit[:_LOW_BITS])
        excess = self.digit[DIGIT_BITS - 1 :]
        tables = (
            Const(
                sum((FOLD * t >> bit & 1) << t for t in range(2 ** len(excess))), 2 ** len(excess)
            )
            for bit in range(_LOW_BITS)
        )
        multiple = Cat(table.bit_select(excess, 1) for table in tables)
        more = piped(m, lowest + FOLD)
        return piped(m, lowest + multiple), piped(m, (more + multiple)[: _LOW_BITS + 1])

    def _pace(self, m: Module, starts: Value) -> Value:
        """Whether a digit is due. A swap's second half must read before its first half writes."""
        if self._interval == 1:
            return self.writing
        phase = Signal(self._interval)
        m.d.sync += phase.eq(Mux(starts, 1, Mux(self.writing, phase.rotate_left(1), 0)))
        return self.writing & phase[0]
