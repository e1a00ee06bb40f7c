"""A message's way from `wide_sink` to `wide_source`. Between intake and outlet nothing stalls.

             ┌─▶ counter ─▶ the rounds ─▶ keystream ─┐     ┌─▶ the hash ─▶ sum ─┐
sink ─▶ intake                                       ├─────┤                    ├─▶ outlet
             └─▶ slot and block ─▶ a delay as long ──┘     └─▶ text ────────────┘

Cycle 0: a block meets its keystream.
Cycle 1: the hash adds it.
Cycle 2: after a tag's slot, the sum is the tag, or how a given tag differs from it.
Cycle 3: that is compared with 0. Every byte is, whatever the others gave.
Cycle 4: text, or the tag and verdict, enter the outlet.
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from litegf.gateware.aesgcm.packets import BLOCK_BITS, BLOCK_WORDS, WIDE_SINK, WIDE_SOURCE, Verdict
from litegf.gateware.aesgcm.unrolled.intake import Intake, Slot
from litegf.gateware.aesgcm.unrolled.lanes import flushed, lanes_up_to, masked
from litegf.gateware.aesgcm.unrolled.outlet import Outlet
from litegf.gateware.aesgcm.unrolled.rounds import LATENCIES, SIZE, beside_the_rounds, by_size
from litegf.gateware.aesgcm.words import swap_bytes
from litegf.gateware.expressions import delayed, wire
from litegf.gateware.fabric.port import WORD_BITS

# The rest of the rounds' latency is a register on either side of the delay.
_LAPS = [latency - 2 for latency in LATENCIES]
_SHORTEST_MESSAGE = 4  # in cycles


class Wide(wiring.Component):
    """After a reset it is `wiping`, and must be told that it `admits` no message until that ends.
    Once it is `drained`, it needs neither the rounds nor the hash, and the key's `size` may change.
    """

    def __init__(self, hold: int) -> None:
        self._intake, self._outlet = Intake(hold), Outlet(hold)
        super().__init__(
            {
                "sink": In(WIDE_SINK.signature),
                "source": Out(WIDE_SOURCE.signature),
                "has_key": In(1),
                "size": In(SIZE),
                "admits": In(1),
                "wiping": Out(1, init=1),
                "drained": Out(1),
                "counter": Out(BLOCK_BITS),
                "encrypted": In(BLOCK_BITS),
                "puts": Out(1),
                "block": Out(BLOCK_BITS),
                "restarts": Out(1),
                "sum": In(BLOCK_BITS),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.intake = intake = self._intake
        m.submodules.outlet = outlet = self._outlet
        wiring.connect(m, wiring.flipped(self.sink), intake.sink)
        wiring.connect(m, outlet.source, wiring.flipped(self.source))
        m.d.comb += [
            intake.has_key.eq(self.has_key),
            intake.admits.eq(self.admits),
            intake.room.eq(outlet.room),
            self.counter.eq(intake.counter),
        ]

        comes = beside_the_rounds(m, intake.valid, self.size, early=1)
        coming, coming_block = self._delay(m)
        slot, block = Signal(Slot), flushed(m, Mux(comes, coming_block, 0))
        m.d.sync += [self.puts.eq(comes), slot.eq(Mux(comes, coming, 0))]

        def keystream(when: Value) -> Value:
            lanes = flushed(m, lanes_up_to(coming.final_byte, when=comes & when), "lanes")
            return masked(wire(m, swap_bytes(self.encrypted)), lanes)

        m.d.comb += self.block.eq(swap_bytes(wire(m, block ^ keystream(coming.encrypts))))
        text = Mux(slot.emits, block ^ keystream(coming.emits), 0)
        self._answer(m, Slot(delayed(m, slot.as_value())), flushed(m, text, "text"))

        messages = Signal(range(max(LATENCIES) // _SHORTEST_MESSAGE + 8))
        m.d.sync += [
            messages.eq(messages + intake.begins - outlet.entry.closes),
        ]
        m.d.comb += self.drained.eq(messages == 0)
        return m

    def _delay(self, m: Module) -> tuple[data.View, Value]:
        """A ring in LUT RAM, read just before it is written. It stops after a lap of zeros."""
        intake, depth = self._intake, max(_LAPS)
        incoming = Cat(intake.slot, intake.block)
        m.submodules.delay = ring = Memory(shape=len(incoming), depth=depth, init=[])
        write, read = ring.write_port(), ring.read_port(domain="comb")
        # A reset may leave one last block on its way, so two laps follow it.
        place, used = Signal(range(2 * depth), init=2 * depth - 1), Signal()
        writes_slot = delayed(m, intake.valid)
        with m.If(place != 0):
            m.d.sync += [place.eq(place - 1), used.eq(used | writes_slot)]
        with m.Else():
            m.d.sync += [self.wiping.eq(0), used.eq(writes_slot)]
            with m.If(used | writes_slot):
                m.d.sync += place.eq(by_size(self.size, [lap - 1 for lap in _LAPS]))
        m.d.comb += [
            read.addr.eq(place),
            write.addr.eq(read.addr),
            write.data.eq(incoming),
            write.en.eq(1),
        ]
        return Slot(read.data[: Slot.size]), read.data[Slot.size :]

    def _answer(self, m: Module, slot: data.View, text: Value) -> None:
        """From cycle 1. Text is a cycle quicker than a tag, and no slot follows a tag at once."""
        outlet, entry = self._outlet, self._outlet.entry
        m.d.comb += self.restarts.eq(slot.closes)
        well = slot.verdict == Verdict.DONE
        tag_lanes = flushed(m, lanes_up_to(slot.final_byte, when=well), "tag_lanes")
        closing = Slot(delayed(m, Mux(slot.closes, slot, 0)))
        result = flushed(m, text | masked(wire(m, swap_bytes(self.sum)), tag_lanes), "result")
        chosen = Slot(delayed(m, Mux(slot.emits, slot, 0) | closing.as_value()))

        words = (result.word_select(i, WORD_BITS) for i in range(BLOCK_WORDS))
        differs = delayed(m, Cat(word.any() & chosen.compares for word in words)).any()
        refused = delayed(m, chosen.verdict != Verdict.DONE)
        last = Slot(delayed(m, chosen.as_value()))
        m.d.comb += [
            outlet.put.eq(delayed(m, chosen.emits | chosen.closes)),
            outlet.held.eq(last.held & ~last.closes),
            outlet.rewinds.eq(delayed(m, chosen.held & chosen.closes) & (differs | refused)),
            entry.block.eq(flushed(m, Mux(chosen.compares, 0, result))),
            entry.final_byte.eq(last.final_byte),
            entry.final.eq(last.final),
            entry.closes.eq(last.closes),
            entry.verdict.eq(Mux(differs, Verdict.FORGED, last.verdict)),
        ]
