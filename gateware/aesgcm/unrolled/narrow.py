"""The cipher and the hash as the sequencer knows them, a word at a time, on the wide units."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.aesgcm.cipher import Keystream
from litegf.gateware.aesgcm.ghash import PORTS
from litegf.gateware.aesgcm.packets import BLOCK_BITS, BLOCK_WORDS
from litegf.gateware.aesgcm.unrolled.rounds import SIZE, beside_the_rounds
from litegf.gateware.aesgcm.words import joined, registers, shift, word_of

_AHEAD = 4  # blocks: enough to hide the rounds' latency from four steps a block
_COUNTING_CYCLES = 6


class NarrowKeystream(Keystream):
    """The rounds can't wait, so it `issues` a counter only when its queue has a place for it."""

    def __init__(self) -> None:
        ports = {
            "size": In(SIZE),
            "issues": Out(1),
            "counter": Out(BLOCK_BITS),
            "encrypted": In(BLOCK_BITS),
        }
        super().__init__(BLOCK_WORDS, ports)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        counting, promised = Signal(_COUNTING_CYCLES), Signal(range(_AHEAD + 1))
        frees, starts = self.take & self.index.all(), Signal()
        m.d.comb += [
            self.counter.eq(joined(self._counter(m, self.issues))),
            starts.eq(self.run & ~counting.any() & (promised != _AHEAD)),
        ]
        m.d.sync += [
            self.issues.eq(starts),
            counting.eq(Cat(starts, counting)),
            promised.eq(promised + self.issues - frees),
        ]

        # An empty place follows the one before it, which also erases it.
        block, comes = self.encrypted, beside_the_rounds(m, self.issues, self.size)
        vacant = Signal(_AHEAD, init=-1 % (1 << _AHEAD))
        for here, leaves in zip(vacant, [*vacant[1:], frees], strict=True):
            place = Signal(BLOCK_BITS, reset_less=True)
            with m.If(here):
                m.d.sync += place.eq(block)
            m.d.sync += here.eq(Mux(here, ~comes, leaves))
            block, comes = place, ~here
        m.d.comb += self.valid.eq(comes)
        m.d.sync += self.word.eq(word_of(block, self.index))
        return m


class NarrowGhash(wiring.Component):
    """Gathers words into a `block`, which is 0 unless it `puts` it. A reset `restarts` the hash."""

    def __init__(self) -> None:
        ports = {
            "restarts": Out(1, init=1),
            "puts": Out(1),
            "block": Out(BLOCK_BITS),
            "sum": In(BLOCK_BITS),
        }
        super().__init__(PORTS | ports)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        words, adding = registers("block"), Signal()
        with m.If(self.put):
            shift(m, words, self.word)
        m.d.sync += [
            self.restarts.eq(0),
            self.puts.eq(self.put & self.index.all()),
            adding.eq(self.puts),
            self.sum_word.eq(word_of(self.sum, self.index)),
        ]
        m.d.comb += [
            self.block.eq(Mux(self.puts, joined(words), 0)),
            self.ready.eq(~self.puts & ~adding),
        ]
        return m
