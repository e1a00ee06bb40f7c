"""HQC's inner code: RM(1,7), with each 128-bit word repeated to form a block.

Bit j of the word for symbol s is bit 7 of s, plus the parity of s AND j. So the nearest word is
where the Hadamard transform of the received bits is largest, and the sign there is bit 7.
"""

from amaranth import Cat, EnableInserter, Module, Mux, Signal, Value, signed
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed, wire
from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.hqc.operations import MAX_COPIES
from litegf.gateware.hqc.vector import ADDRESS_BITS, LATENCY, OFFSET_BITS, UNIT

INDEX_BITS = 7  # of a bit within a Reed-Muller word
QUARTER_BITS = INDEX_BITS - OFFSET_BITS  # of a 32-bit word within it
COPIES = range(MAX_COPIES + 1)

_GROUP = 8  # bits that are counted together, in as many cycles
_FETCH = 1 + LATENCY  # from a copy's turn to its word
# The cycles of a block at which its first value reaches each step, modulo the block's 128.
_TRANSFORMED_FROM = _GROUP + _FETCH + 2
_COMPARED_FROM = _TRANSFORMED_FROM + INDEX_BITS
# The next cycle in which no copy is read: the last of a group.
_STORED_AT = _COMPARED_FROM | _GROUP - 1


def decoding_cycles(blocks: int) -> int:
    return (blocks + 1 << INDEX_BITS) + _STORED_AT + 3


def codeword_quarter(m: Module, symbol: Value, quarter: Value) -> Value:
    """32 bits of the word for `symbol`."""
    word = wire(m, symbol[INDEX_BITS] ^ (symbol[OFFSET_BITS:INDEX_BITS] & quarter).xor())
    for bit in symbol[:OFFSET_BITS]:
        word = wire(m, Cat(word, word ^ bit.replicate(len(word))))
    return word


def another_fits(m: Module, length: Value, copies: Value, restart: Value, begun: Value) -> Value:
    """Whether there is room for a block after those that have `begun`, two cycles after each."""
    spare = Signal(len(length) - INDEX_BITS)
    with m.If(restart):
        m.d.sync += spare.eq(length[INDEX_BITS:])
    with m.Elif(begun):
        m.d.sync += spare.eq(spare - copies)
    return delayed(m, spare >= copies)


class Decoder(wiring.Component):
    """Takes a position a cycle, so a block in 128 cycles, and never stalls.

        count the copies' ones ──▶ seven butterflies ──▶ keep the largest ──▶ store the symbol

    A block's symbol is stored while the second block after it is read, in a word that has been
    read by then. With `flushing`, zeros run through, which wipes every step within 512 cycles.
    """

    def __init__(self) -> None:
        super().__init__(
            {**UNIT, "start": In(1), "stop": In(1), "flushing": In(1), "copies": In(COPIES)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        pipeline = _Pipeline()
        running = delayed(m, self.start | self.active | self.flushing)
        m.submodules.pipeline = EnableInserter(running)(pipeline)
        time, copies = pipeline.time, pipeline.copies
        # Which of this period and the two before it read a block.
        periods = Signal(3)
        first_copy, stored = Signal(ADDRESS_BITS - QUARTER_BITS), Signal(INDEX_BITS + 2)
        copy, period_ends, stores = time[:3], Signal(), Signal()
        more = another_fits(m, self.length, copies, self.start, delayed(m, running & (time == 0)))
        m.d.comb += [
            self.active.eq(periods.any()),
            pipeline.reading.eq(periods[0]),
            pipeline.word.eq(self.word),
        ]
        with m.If(running):
            m.d.sync += [time.eq(time + 1), period_ends.eq(time == (1 << INDEX_BITS) - 2)]
            with m.If(period_ends):
                m.d.sync += periods.eq(Cat(periods[0] & more, periods))
                m.d.sync += first_copy.eq(first_copy + copies)

        m.d.sync += [self.access.eq(0), stores.eq(periods[2] & (time == _STORED_AT - 1))]
        with m.If(stores):
            m.d.sync += [
                self.access.address.eq(stored),
                self.access.writes.eq(1),
                self.access.replaces.eq(1),
                self.access.addend.eq(pipeline.symbol),
            ]
            m.d.sync += [stored.eq(stored + 1), periods[2].eq(0)]
        with m.Elif(periods[0]):
            m.d.sync += self.access.address.eq(Cat(time[OFFSET_BITS:], first_copy + copy))
        m.d.comb += pipeline.word_follows.eq(periods[0] & (copy < copies))

        with m.If(self.start):
            m.d.sync += [periods.eq(1), copies.eq(self.copies)]
            m.d.sync += [each.eq(0) for each in (time, period_ends, first_copy, stored)]
        with m.If(self.stop):
            m.d.sync += [periods.eq(0), stores.eq(0), self.access.eq(0)]
        return m


class _Pipeline(wiring.Component):
    def __init__(self) -> None:
        super().__init__(
            {
                "time": In(INDEX_BITS),
                "copies": In(COPIES),
                "reading": In(1),
                "word_follows": In(1),
                "word": In(WORD_BITS),
                "symbol": Out(INDEX_BITS + 1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        value = self._balance(m)
        for stage in range(INDEX_BITS):
            value = self._butterfly(m, value, stage)
        self._keep_largest(m, value)
        return m

    def _since(self, m: Module, cycle: int) -> Value:
        """The cycles since that one of a block, from a register."""
        return delayed(m, (self.time - (cycle - 1))[:INDEX_BITS])

    def _balance(self, m: Module) -> Signal:
        """The ones less the zeros among each position's copies."""
        counts = [Signal(COPIES, name=f"count{i}") for i in range(_GROUP)]
        queue, real = Signal(len(Cat(counts))), Signal()
        word_came = delayed(m, self.word_follows, _FETCH + 1)
        was_reading = delayed(m, self.reading, _FETCH + 1)
        byte = self._since(m, _FETCH)[3:OFFSET_BITS]
        bits = delayed(m, self.word.word_select(byte, _GROUP))
        m.d.sync += queue.eq(queue[len(counts[0]) :])
        with m.If(self.time[:3] == _FETCH):
            m.d.sync += [queue.eq(Cat(counts)), Cat(counts).eq(0), real.eq(was_reading)]
        with m.Elif(word_came):
            m.d.sync += [count.eq(count + bit) for count, bit in zip(counts, bits, strict=True)]
        balance = Signal(range(-MAX_COPIES, MAX_COPIES + 1))
        m.d.sync += balance.eq(Mux(real, Cat(0, queue[: len(counts[0])]) - self.copies, 0))
        return balance

    def _butterfly(self, m: Module, value: Signal, stage: int) -> Signal:
        """One level of the transform. The first of each pair waits in a delay line for the
        second. Then their sum goes on, and their difference takes a turn in the same line."""
        level, shape = INDEX_BITS - 1 - stage, signed(len(value) + 1)
        second = self._since(m, _TRANSFORMED_FROM + stage)[level]
        waited, result = Signal(shape, name=f"waited{stage}"), Signal(shape, name=f"stage{stage}")
        entering = Mux(second, waited - value, value)
        if level:
            m.submodules[f"delay{stage}"] = line = Memory(
                shape=shape, depth=1 << level, init=[], attrs={"ram_style": "distributed"}
            )
            write, read = line.write_port(), line.read_port(domain="comb")
            m.d.comb += [read.addr.eq(self.time), write.addr.eq(delayed(m, self.time))]
            m.d.comb += [write.data.eq(entering), write.en.eq(1)]
        m.d.sync += waited.eq(read.data if level else entering)
        m.d.sync += result.eq(waited + Mux(second, value, 0))
        return result

    def _keep_largest(self, m: Module, value: Signal) -> None:
        """Of equals it keeps the first, as the specification does."""
        size, largest = Signal(len(value) - 1), Signal(len(value) - 1)
        positive, best = Signal(), Signal.like(self.symbol)
        index = self._since(m, _COMPARED_FROM)
        first = delayed(m, self.time == _COMPARED_FROM - 1)
        m.d.sync += [size.eq(abs(value)), positive.eq(value > 0)]
        with m.If(first | (size > largest)):
            m.d.sync += [largest.eq(size), best.eq(Cat(index, positive))]
        with m.If(first):
            m.d.sync += self.symbol.eq(best)
