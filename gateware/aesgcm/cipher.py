"""The keystream: AES of a counter that counts up.

    counter ─┐
             ├─▶ add a round key ─▶ state ─┬─▶ S-boxes ─▶ substituted ─▶ shift rows, mix ─┐
          ┌──┘                             └─▶ keystream                                   │
          └────────────────────────────────────────────────────────────────────────────────┘

The loop has two halves, each with a block of its own, and after every *phase* they change places.
So the clock needs time for only half a round, while the S-boxes still work in every cycle. A phase
is one cycle of four columns, or four cycles of one. A block passes the round key once for each of
them, 11 times for AES-128, and so one block comes out every 11 phases.
"""

from collections.abc import Mapping, Sequence

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.aesgcm.fips197 import from_rows, mix, row, shift_rows, substitute
from litegf.gateware.aesgcm.packets import BLOCK_WORDS
from litegf.gateware.aesgcm.tower import substitute_in_tower
from litegf.gateware.aesgcm.words import joined, registers, shift, word_of
from litegf.gateware.fabric.port import WORD_BITS

# A block starts only once the other has reached this round, so that they end evenly spaced.
_HEAD_START = 5


class Keystream(wiring.Component):
    """`load` the counter's four words, raise `run`, and `take` the keystream a word at a time.
    Only a reset ends that."""

    def __init__(self, columns: int, ports: Mapping[str, wiring.Member]) -> None:
        self._columns = columns
        super().__init__(
            {
                **ports,
                "load": In(1),
                "counter_word": In(WORD_BITS),
                "wide": In(1),  # all 128 bits count, and not only the last 32
                "run": In(1),
                "valid": Out(1),  # `word` is right in the next cycle
                "index": In(range(BLOCK_WORDS)),  # of `word` in its block, from a cycle ahead
                "word": Out(WORD_BITS),
                "take": In(1),
            }
        )

    def _counter(self, m: Module, read: Value) -> list[Signal]:
        """It counts by turning once through an adder of one word: as it is read, or just after."""
        words, turning = registers("counter"), read
        if self._columns == BLOCK_WORDS:
            turns = Signal(BLOCK_WORDS)
            m.d.sync += turns.eq(turns[1:] | read.replicate(BLOCK_WORDS))
            turning = turns[0]
        # The top word turns first, so its carry has to be known ahead.
        full, carries = Signal(BLOCK_WORDS - 1), Signal(BLOCK_WORDS)
        m.d.sync += full.eq(Cat(word.all() for word in words[1:]))
        ahead = Cat(*(self.wide & full[i:].all() for i in range(len(full))), 1)
        m.d.sync += carries.eq(Mux(turning, carries[1:], ahead))
        with m.If(turning | self.load):
            shift(m, words, Mux(self.load, self.counter_word, words[0] + carries[0]))
        return words


class Cipher(Keystream):
    def __init__(self, columns: int, *, tower: bool) -> None:
        self._substitute = substitute_in_tower if tower else substitute
        self._step = Signal(range(BLOCK_WORDS // columns), name="step")  # within the phase
        ports = {
            "rounds": In(4),
            "key_address": Out(4 + len(self._step)),
            "key": In(columns * WORD_BITS),
        }
        super().__init__(columns, ports)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        columns, step, folded = self._columns, self._step, self._columns == 1
        advance, ends_phase = Signal(), Signal()
        # Of the block that meets the round key in this phase, and of the one in the S-boxes.
        number, occupied, starting, final = Signal(4), Signal(), Signal(), Signal()
        other_number, other_goes_on, finished = Signal(4), Signal(), Signal()
        m.d.comb += [
            advance.eq(self.run & ~(finished & self.valid)),
            ends_phase.eq(advance & step.all()),
            self.key_address.eq(Cat(step, number)),
        ]
        with m.If(ends_phase):
            starts = ~other_goes_on & (~occupied | (number >= _HEAD_START))
            m.d.sync += [
                other_number.eq(number + 1),
                other_goes_on.eq(occupied & ~final),
                finished.eq(final),
                number.eq(Mux(other_goes_on, other_number, 0)),
                occupied.eq(other_goes_on | starts),
                starting.eq(starts),
                final.eq(other_goes_on & (other_number == self.rounds)),
            ]

        state = registers("state")
        counter = self._counter(m, advance & starting)
        keyed = []
        for c, column in enumerate(self._substitute_and_shift(m, state, advance)):
            value = Mux(starting, counter[c], Mux(final, column, mix(m, column)))
            keyed.append(value ^ self.key.word_select(columns - 1 - c, WORD_BITS))
        with m.If(advance):
            m.d.sync += step.eq(step + 1)
            shift(m, state, *keyed)

        keystream = registers("keystream")
        with m.If(advance & finished | (self.take if folded else 0)):
            shift(m, keystream, *state[:columns])
        if folded:
            m.d.comb += self.word.eq(keystream[0])
        else:
            m.d.sync += self.word.eq(word_of(joined(keystream), self.index))
        with m.If(self.take & self.index.all()):
            m.d.sync += self.valid.eq(0)
        with m.If(ends_phase & finished):
            m.d.sync += self.valid.eq(1)
        return m

    def _substitute_and_shift(
        self, m: Module, state: Sequence[Value], advance: Value
    ) -> list[Value]:
        """The columns for this cycle. Row r of column c comes from column c + r, mod 4."""
        if self._columns == BLOCK_WORDS:
            return shift_rows(m, self._substitute(m, state, when=advance))
        rows = range(BLOCK_WORDS)
        # The next column is at place 3 of the line, which also keeps the columns before it.
        (newest,) = self._substitute(m, [state[1]], when=advance)
        line, column = registers("line", 2 * BLOCK_WORDS - 2), Signal(WORD_BITS)
        places, upcoming = [*line, newest], (self._step + 1)[:2]
        chosen = [Mux(upcoming >= BLOCK_WORDS - r, places[r - 1], places[3 + r]) for r in rows]
        with m.If(advance):
            shift(m, line, newest)
            m.d.sync += column.eq(from_rows([row(chosen[r], r) for r in rows]))
        return [column]
