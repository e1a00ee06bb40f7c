"""Finds blank NAND sectors under an ECC that isn't masked, by the rule of `Nand.reads_as_blank`."""

from amaranth import Array, Cat, Module, Mux, Signal, Value
from amaranth.lib import data, stream

from litegf.gateware.fec.bch.plan import BYTE_BITS, Plan
from litegf.gateware.fec.buffer import WordBuffer
from litegf.gateware.fec.framing import moves
from litegf.gateware.linear import map_each


class SectorBuffer(WordBuffer):
    """Notes how far each sector is from all ones, and gives those if no codeword is as near."""

    def __init__(self, plan: Plan, slots: int) -> None:
        self._plan = plan
        bits = plan.radius.bit_length()
        # `written` says that `zeros` passed t. `filling` counts the ones behind the parity.
        notes = {"zeros": bits, "written": 1, "filling": plan.back_bits.bit_length()}
        super().__init__(BYTE_BITS, plan.rows, bits, slots, notes)

    def take_notes(self, m: Module, framed: stream.Interface) -> None:
        plan, notes = self._plan, self.sink.p
        zeros, written = Signal.like(notes.zeros), Signal()
        # As a table, a nibble's count takes one LUT for each bit.
        counts = Array(4 - nibble.bit_count() for nibble in range(16))
        total = zeros + (counts[framed.p.data[:4]] + counts[framed.p.data[4:]])
        earlier = Signal(max(0, plan.back_bits - BYTE_BITS))
        recent = Cat(map_each([plan.bit_order], framed.p.data), earlier)
        m.d.comb += [
            notes.zeros.eq(total),
            notes.written.eq(written | (total > plan.radius)),
            notes.filling.eq(sum(recent[: plan.back_bits])),
        ]
        with m.If(moves(framed)):
            m.d.sync += [zeros.eq(notes.zeros), written.eq(notes.written), earlier.eq(recent)]
            with m.If(framed.p.last):
                m.d.sync += [zeros.eq(0), written.eq(0)]

    def _overrule(
        self, m: Module, when: Value, word: data.View, given: data.View, change: Signal
    ) -> None:
        nearer = Mux(word.failed, ~word.malformed, word.zeros < word.errors + word.filling)
        with m.If(when & nearer & ~word.written):
            m.d.sync += [given.data.eq(-1), given.errors.eq(word.zeros), given.failed.eq(0)]
            m.d.sync += change.eq(0)
