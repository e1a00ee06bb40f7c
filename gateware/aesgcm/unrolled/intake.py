"""Turns the messages of `wide_sink` into *slots*: a block for the hash, a counter for the rounds.

A message has a slot for each beat, then one for its lengths and one for its tag, and the hash needs
a cycle to restart. In those three cycles the next message's first beat waits, and is read in place:

    Cycle 1, IDLE:  its sizes are taken.
    Cycle 2, SIZE:  they are negated, so that a sign tells an empty part.
    Cycle 3, CHECK: a sign tells a part's final beat from here on. The IV and the command are taken.
"""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.aesgcm.packets import (
    BLOCK_BITS,
    BLOCK_BYTES,
    TAG_SIZES,
    VERDICT_BITS,
    WIDE_SINK,
    Command,
    Verdict,
)
from litegf.gateware.aesgcm.unrolled.lanes import flushed, lanes_up_to, masked
from litegf.gateware.aesgcm.words import swap_bytes
from litegf.gateware.expressions import delayed, wire
from litegf.gateware.fabric.port import WORD_BITS

_COMMANDS = (Command.SEAL, Command.OPEN, Command.VERIFY, Command.OPEN_UNCHECKED)
BYTE_INDEX_BITS = 4

# What is to be done with a slot's block.
Slot = data.StructLayout(
    {
        "final_byte": BYTE_INDEX_BITS,  # the last that counts, of text or of a tag
        "encrypts": 1,  # the keystream joins it on its way to the hash
        "emits": 1,  # it is text for the answer
        "final": 1,  # and the last of that
        "closes": 1,  # it is the tag, so the hash's sum is the result
        "compares": 1,  # which should be 0
        "held": 1,  # the message's text must wait for that
        "verdict": VERDICT_BITS,  # beside the tag: all that is known before it is compared
    }
)


class Intake(wiring.Component):
    """`slot` and `block` follow `valid` and `counter` by a cycle, and are 0 between slots.

    A message `begins` only while it `admits` one, and a beat is taken only after there was `room`.
    """

    def __init__(self, hold: int) -> None:
        self._hold = hold
        self._idle, self._sizing, self._checking = Signal(init=1), Signal(), Signal()
        self._verdict = Signal(VERDICT_BITS, name="verdict")
        super().__init__(
            {
                "sink": In(WIDE_SINK.signature),
                "has_key": In(1),
                "admits": In(1),
                "room": In(1),
                "begins": Out(1),
                "valid": Out(1),
                "counter": Out(BLOCK_BITS),
                "slot": Out(Slot),
                "block": Out(BLOCK_BITS),  # with its first byte lowest, as on the streams
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sink, idle, checking = self.sink, self._idle, self._checking
        takes = wire(m, sink.valid & sink.ready, "takes")
        ends, passing = wire(m, takes & sink.p.last, "ends"), Signal()
        goes_on = checking | passing & ~ends
        m.d.comb += self.begins.eq(idle & sink.valid & self.admits)
        m.d.sync += [
            idle.eq(idle & ~self.begins | ends),
            self._sizing.eq(self.begins),
            checking.eq(self._sizing),
            passing.eq(goes_on),
            sink.ready.eq(goes_on & self.room),
        ]

        in_aad, has_text = Signal(), Signal()
        aad_left = self._minus(m, sink.p.aad_size, takes & in_aad)
        text_left = self._minus(m, sink.p.text_size, takes & ~in_aad)
        more_aad, more_text = aad_left[-1], text_left[-1]
        with m.If(takes & ~more_aad):
            m.d.sync += in_aad.eq(0)
        with m.If(checking):
            m.d.sync += [in_aad.eq(more_aad), has_text.eq(more_text)]
        more_follow = Mux(in_aad, more_aad | has_text, more_text)
        fits = wire(m, (more_follow != sink.p.last) & self._check(m, takes, more_follow), "fits")

        whole = Mux(in_aad, more_aad, more_text)
        ragged = ~Mux(in_aad, aad_left, text_left)[:BYTE_INDEX_BITS]
        final_byte = delayed(m, Mux(whole, BLOCK_BYTES - 1, ragged))
        is_text = delayed(m, takes & fits & ~in_aad & has_text)
        is_data = delayed(m, takes & fits & (in_aad | has_text))
        self._make_slots(m, final_byte, is_data, is_text, delayed(m, ends))
        return m

    def _minus(self, m: Module, size: Value, steps: Value) -> Signal:
        """Minus the part's bytes: in CHECK all of them, and then those after the waiting beat."""
        left = Signal(WORD_BITS + 1, name="left")
        with m.If(self._sizing | self._checking | steps):
            m.d.sync += left.eq(left + Mux(self._sizing, 1, BLOCK_BYTES))
        with m.If(self._idle):
            m.d.sync += left.eq(Cat(~size, 1))
        return left

    def _check(self, m: Module, takes: Value, more_follow: Value) -> Value:
        """Returns whether the message has been well so far. If not, its beats are dropped."""
        beat, verdict, well, too_long = self.sink.p, self._verdict, Signal(), Signal()
        with m.If(self._idle):
            m.d.sync += too_long.eq(beat.text_size > self._hold)
        allowed = delayed(m, beat.command.matches(*_COMMANDS) & beat.tag_size.matches(*TAG_SIZES))
        refusals = {
            Verdict.TOO_LONG: too_long & delayed(m, beat.command == Command.OPEN),
            Verdict.NO_KEY: ~self.has_key,
            Verdict.MALFORMED: ~allowed,
        }
        with m.If(takes & well & (more_follow == beat.last)):
            m.d.sync += [verdict.eq(Verdict.MALFORMED), well.eq(0)]
        with m.If(self._checking):
            m.d.sync += [verdict.eq(Verdict.DONE), well.eq(1)]
            for refusal, holds in refusals.items():
                with m.If(holds):
                    m.d.sync += [verdict.eq(refusal), well.eq(0)]
        return well

    def _make_slots(
        self, m: Module, final_byte: Value, is_data: Value, is_text: Value, was_last: Value
    ) -> None:
        """A cycle after the beat. What a message brought stays until its tag's slot."""
        beat, slot, forgets = self.sink.p, self.slot, Signal(init=1)
        m.d.sync += forgets.eq(self._idle & delayed(m, self._idle))

        def kept(value: Value, when: Value) -> Signal:
            register = Signal(len(value), reset_less=True, name="kept")
            with m.If(when):
                m.d.sync += register.eq(value)
            with m.If(forgets):
                m.d.sync += register.eq(0)
            return register

        def is_command(command: Command) -> Value:
            return kept(delayed(m, beat.command == command), self._checking)

        seals, held, silent = map(is_command, (Command.SEAL, Command.OPEN, Command.VERIFY))
        is_lengths = delayed(m, was_last)
        is_tag, is_given_tag = delayed(m, is_lengths), delayed(m, is_lengths & ~seals)
        m.d.comb += self.valid.eq(is_data | is_lengths | is_tag)

        count = Signal(WORD_BITS, init=1)  # the tag's mask has 1, and text starts from 2
        with m.If(is_text | self._checking):
            m.d.sync += count.eq(count + 1)
        with m.If(is_lengths):
            m.d.sync += count.eq(1)
        m.d.comb += self.counter.eq(Cat(count, swap_bytes(kept(beat.iv, self._checking))))

        sizes = (kept(size, self._checking) for size in (beat.text_size, beat.aad_size))
        lengths = Cat(Cat(Const(0, 3), size, Const(0, WORD_BITS - 3)) for size in sizes)
        block = (
            masked(flushed(m, beat.data), wire(m, lanes_up_to(final_byte, when=is_data)))
            | Mux(is_lengths, swap_bytes(wire(m, lengths)), 0)
            | Mux(is_given_tag, kept(beat.tag, self.sink.ready), 0)
        )
        m.d.comb += self.block.eq(flushed(m, block))

        tag_end = kept((beat.tag_size - 1)[:BYTE_INDEX_BITS], self._checking)
        m.d.sync += [
            slot.final_byte.eq(Mux(is_tag, tag_end, Mux(is_text, final_byte, 0))),
            slot.encrypts.eq(is_tag | is_text & seals),
            slot.emits.eq(is_text & ~silent),
            slot.final.eq(is_text & was_last),
            slot.closes.eq(is_tag),
            slot.compares.eq(is_given_tag),
            slot.held.eq(held & (is_text | is_tag)),
            slot.verdict.eq(Mux(is_tag, self._verdict, 0)),
        ]
