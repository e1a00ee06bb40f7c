"""The engine's two halves: words from memory become symbols, and symbols become words."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.fabric.adapters.wishbone import WORD_BYTES
from litegf.gateware.fabric.dma.layout import Layout
from litegf.gateware.fabric.dma.outposts import LAG, PACE
from litegf.gateware.fabric.dma.ring import Ring
from litegf.gateware.fabric.dma.switch import SYMBOL_BYTES
from litegf.gateware.fabric.port import WORD_BITS

_SHARED = {
    "start": In(1),
    "wiping": In(1),  # must last for a cycle more than the ring has rows
    "offset": In(range(WORD_BYTES)),  # of the buffer's first byte in its word
    "symbols": In(WORD_BITS),
    "symbol_bytes": In(SYMBOL_BYTES),
    "busy": Out(1),
    "moved": In(1),  # the bus, or a relay, moves a word of data in this cycle
    "wants": Out(1),
}


def _counter(m: Module, name: str, *, step: Value, restart: Value) -> Signal:
    """Counts from 1. Comparing with a limit takes fewer LUTs than loading and counting down."""
    count = Signal(WORD_BITS, init=1, reset_less=True, name=name)
    with m.If(restart):
        m.d.sync += count.eq(1)
    with m.Elif(step):
        m.d.sync += count.eq(count + 1)
    return count


class Sender(wiring.Component):
    def __init__(self, layout: Layout) -> None:
        self._widest, self._in_step = layout.widest(In), layout.in_step
        super().__init__(
            {
                **_SHARED,
                "stream": Out(layout.symbols(In)),
                "packet_symbols": In(WORD_BITS),
                "reading": In(1),
                "word": In(WORD_BITS),
                "has_flags": In(1),  # on `start`
                "wants_flags": Out(1),
                "moved_flags": In(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.ring = ring = Ring(put_bytes=WORD_BYTES, get_bytes=self._widest, aligned=In)
        out = self.stream
        word, flags = (Signal(WORD_BITS, reset_less=True, name=name) for name in ("word", "flags"))
        word_came, flags_came, uses_flags, lacks_flags = Signal(), Signal(), Signal(), Signal()
        sending, send, last, in_packet = Signal(), Signal(), Signal(), Signal()

        in_transfer = _counter(m, "in_transfer", step=send, restart=self.start)
        in_this_packet = _counter(m, "in_this_packet", step=send, restart=self.start | send & last)
        final = in_transfer == self.symbols
        straddles = ring.get_lane + self.symbol_bytes > WORD_BYTES
        whole = (ring.words > 1) | (ring.words == 1) & ~straddles
        if self._in_step:
            # The fast clock leaves no time for that, so the last two words go at half the rate.
            now, whole = whole, Signal(name="whole")
            m.d.sync += whole.eq(((ring.words > 2) | now & ~send) & ~self.start)
        m.d.comb += [
            send.eq(sending & whole & ~lacks_flags & (~out.valid | out.ready)),
            last.eq(final | (in_this_packet == self.packet_symbols)),
            ring.clear.eq(self.start),
            ring.offset.eq(self.offset),
            ring.put.eq(word_came | self.wiping),
            ring.put_data.eq(word),
            ring.get.eq(send),
            ring.get_size.eq(self.symbol_bytes),
            self.busy.eq(sending | out.valid),
            self.wants.eq(ring.roomy),
            self.wants_flags.eq(sending & lacks_flags & ~flags_came),
        ]

        m.d.sync += [word_came.eq(self.moved), flags_came.eq(self.moved_flags)]
        with m.If(self.reading):
            m.d.sync += word.eq(self.word)
        with m.If(flags_came):
            m.d.sync += [flags.eq(word), lacks_flags.eq(0)]
        with m.If(out.ready):
            m.d.sync += out.valid.eq(0)
        with m.If(send):
            flag_number = in_transfer[:5]  # from 1, so the word's last flag is number 0
            m.d.sync += [
                out.valid.eq(1),
                out.p.data.eq(ring.get_data),
                out.p.sideband.eq(flags.rotate_left(1).bit_select(flag_number, 1)),
                out.p.first.eq(~in_packet),
                out.p.last.eq(last),
                in_packet.eq(~last),
                sending.eq(~final),
                lacks_flags.eq(uses_flags & (flag_number == 0)),
            ]
        with m.If(self.start):
            m.d.sync += [
                sending.eq(1),
                Cat(uses_flags, lacks_flags).eq(self.has_flags.replicate(2)),
            ]
        with m.If(self.wiping):
            wiped = (word, flags, out.p, out.valid, sending, in_packet)
            m.d.sync += [each.eq(0) for each in wiped]
        return m


class Receiver(wiring.Component):
    def __init__(self, layout: Layout) -> None:
        self._widest, self._in_step = layout.widest(Out), layout.in_step
        self._spread = layout.spread
        super().__init__(
            {
                **_SHARED,
                "stream": In(layout.symbols(Out)),
                "pace": Out(PACE),
                "wants_two": Out(1),
                "word": Out(WORD_BITS),
                "lanes": Out(WORD_BYTES),  # the bytes of `word` that belong to the buffer
                "keeps_statuses": In(1),
                "status": Out(WORD_BITS),
                "wants_status": Out(1),
                "moved_status": In(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.ring = ring = Ring(
            put_bytes=self._widest, get_bytes=WORD_BYTES, aligned=Out, lag=LAG * self._spread
        )
        source = self.stream
        symbol = Signal.like(source.p.data, reset_less=True)
        receiving, take, came, first_word = Signal(), Signal(), Signal(), Signal()

        final, may_be_final = self._count(m, take)
        # Once the stream has ended, what is left of a word goes out as it is.
        remnant = ring.words == 0
        reports = source.p.report & self.keeps_statuses
        has_room = receiving & ring.roomy & ~self.wants_status
        m.d["sync" if self._spread else "comb"] += [
            self.pace.has_room.eq(has_room),
            self.pace.at_final.eq(may_be_final),
            self.pace.stops_at_report.eq(self.keeps_statuses),
        ]
        m.d.comb += [
            source.ready.eq(1 if self._in_step else has_room),
            take.eq(source.valid & source.ready),
            ring.clear.eq(self.start),
            ring.offset.eq(self.offset),
            ring.put.eq(came | self.wiping),
            ring.put_size.eq(Mux(self.wiping, WORD_BYTES, self.symbol_bytes)),
            ring.put_data.eq(symbol),
            ring.get.eq(self.moved),
            self.busy.eq(receiving | came),
            self.wants.eq(~remnant | ~self.busy),
            self.wants_two.eq(ring.words > 1),
            self.word.eq(ring.get_data),
            self.lanes.eq(
                Cat(
                    (~first_word | (lane >= self.offset)) & (~remnant | (lane < ring.put_lane))
                    for lane in range(WORD_BYTES)
                )
            ),
        ]

        m.d.sync += came.eq(take)
        with m.If(self.moved):
            m.d.sync += first_word.eq(0)
        with m.If(self.moved_status):
            m.d.sync += self.wants_status.eq(0)
        # `take` comes too late in the cycle to enable these registers.
        with m.If(receiving & ~self.wants_status):
            m.d.sync += [symbol.eq(source.p.data), self.status.eq(source.p.sideband)]
        with m.If(take):
            m.d.sync += [receiving.eq(~final), self.wants_status.eq(reports)]
        with m.If(self.start):
            m.d.sync += [receiving.eq(1), first_word.eq(1)]
        with m.If(self.wiping):
            m.d.sync += [each.eq(0) for each in (symbol, self.status, self.wants_status, receiving)]
        return m

    def _count(self, m: Module, take: Value) -> tuple[Value, Value]:
        """Whether the next symbol here is the final one, and whether the core's next may be."""
        if not self._spread:
            final = _counter(m, "taken", step=take, restart=self.start) == self.symbols
            return final, final
        left = Signal(WORD_BITS, reset_less=True)
        with m.If(self.start):
            m.d.sync += left.eq(self.symbols)
        with m.Elif(take):
            m.d.sync += left.eq(left - 1)
        return left == 1, left < 2 + LAG
