"""Keeps the latest symbols, and deals them to the trellis a bit at a time."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from litegf.gateware.channel.conventions import LONGEST_PERIOD, Convolution
from litegf.gateware.channel.pairing import PAIRING_LATENCY
from litegf.gateware.channel.settings import CONVOLUTION, looked_up
from litegf.gateware.channel.trellis import PAIR, SYMBOL
from litegf.gateware.expressions import delayed

_SYMBOLS = 4096
# The trellis stays so far behind the pairing, which thus sees a burst before it can cut into one.
_LEAD, _SLACK = 256, 64
# Less a margin for the words that are on their way in.
_LONGEST_REWIND = _SYMBOLS - 64


class History(wiring.Component):
    """When the pairing `jumps`, it deals up to `rewind_bits` again in the new phase. So a burst
    loses nothing of its start, and the one before nothing of its end.

    A `filler` word only pushes the others out. `present` has a bit for each generator whose symbol
    was received, so it is 0 for fillers, and for what a rewind finds before a recording's start.
    """

    def __init__(self, rewind_bits: int) -> None:
        self._rewind_bits = rewind_bits
        super().__init__(
            {
                "convolution": In(CONVOLUTION),
                "writes": In(1),
                "word": In(PAIR),
                "filler": In(1),
                "room": Out(1),
                "jumps": In(1),
                "lane": In(1),
                "wanted": In(1),
                "valid": Out(1),
                "symbols": Out(PAIR),
                "present": Out(2),
                "filling": Out(1),
            }
        )

    def _distance(self, code: Convolution) -> int:
        """From the next symbol to be written, back to the start of a period, for lane 0."""
        symbols = min(code.symbols_of(self._rewind_bits) + _LEAD, _LONGEST_REWIND)
        return symbols // code.symbols * code.symbols + 2 * PAIRING_LATENCY - 1

    def elaborate(self, platform: object) -> Module:
        m = Module()
        entry = data.StructLayout({"word": PAIR, "filler": 1})
        m.submodules.ring = ring = Memory(
            shape=entry, depth=_SYMBOLS // 2, init=[], attrs={"no_rw_check": 1}
        )
        write, read = ring.write_port(), ring.read_port()
        written, wrapped = Signal(range(_SYMBOLS)), Signal()  # in words, with a bit to spare
        m.d.comb += [
            write.en.eq(self.writes),
            write.addr.eq(written),
            write.data.word.eq(self.word),
            write.data.filler.eq(self.filler),
        ]
        m.d.sync += [written.eq(written + self.writes), wrapped.eq(wrapped | written[-1])]

        coded = looked_up(m, self.convolution, lambda code: code.is_coded)
        last_place = looked_up(m, self.convolution, lambda code: len(code.sent) - 1)
        distance = looked_up(m, self.convolution, self._distance)
        at, place = Signal(range(2 * _SYMBOLS)), Signal(range(LONGEST_PERIOD))
        lag, deals = Signal(range(_SYMBOLS)), Signal()
        both = coded & (place == 0)
        m.d.sync += [
            lag.eq(2 * written - at),
            self.room.eq(lag < _LEAD + _SLACK),
            deals.eq((lag >= _LEAD) & self.wanted),
        ]
        with m.If(deals):
            m.d.sync += [
                at.eq(at + Cat(~both, both)),
                place.eq(Mux(place == last_place, 0, place + 1)),
            ]
        target = Signal.like(at, reset_less=True)
        m.d.sync += target.eq(Cat(self.lane, written) - distance)
        with m.If(delayed(m, self.jumps)):
            m.d.sync += [at.eq(target), place.eq(0)]

        # A bit's later symbol is read. The earlier one is in that word, or in the one read before.
        later_at = delayed(m, (at + both)[: len(at)])
        m.d.comb += read.addr.eq(later_at[1:])
        held, last_read = Signal(entry, reset_less=True), Signal(SYMBOL, reset_less=True)
        valid, odd = delayed(m, deals, 3), delayed(m, later_at[0], 2)
        earlier, later = Signal(SYMBOL, reset_less=True), Signal(SYMBOL, reset_less=True)
        m.d.sync += [
            held.eq(read.data),
            later.eq(Mux(odd, held.word[1], held.word[0])),
            earlier.eq(Mux(odd, held.word[0], last_read)),
        ]
        with m.If(valid):
            m.d.sync += last_read.eq(held.word[1])

        unwritten = delayed(m, later_at[-1] & ~wrapped, 2)
        filling = delayed(m, held.filler & ~unwritten)
        received = delayed(m, ~held.filler & ~unwritten)
        finals = looked_up(m, self.convolution, lambda code: code.final_generators)
        inverts = looked_up(m, self.convolution, lambda code: code.inverts)
        later_generator = delayed(m, finals.bit_select(delayed(m, place), 1), 3)
        paired = delayed(m, both, 4)
        m.d.sync += [self.valid.eq(delayed(m, valid)), self.filling.eq(filling)]
        for generator, symbol in enumerate(self.symbols):
            is_later = later_generator == generator
            present = received & (is_later | paired)
            m.d.sync += [
                self.present[generator].eq(present),
                symbol.level.eq(Mux(present, Mux(is_later, later.level, earlier.level), 0)),
                symbol.bit.eq(Mux(is_later, later.bit, earlier.bit) ^ (inverts & generator)),
            ]
        return m
