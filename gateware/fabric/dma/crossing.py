"""Joins the engine's two sides where the cores' clock is in step with the bus's."""

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.fabric.adapters.wishbone import WORD_BYTES
from litegf.gateware.fabric.dma.registers import Channel
from litegf.gateware.fabric.dma.streams import WORDS
from litegf.gateware.fabric.in_step import FAST, Down, pulses_down, pulses_up
from litegf.gateware.fabric.port import WORD_BITS


class WordCrossing(wiring.Component):
    """From `near`, in `sync`, to `far`, in the fast clock. The bus still moves a word as often as
    it can. Only words to and from memory cross: a relay's stay on the far side."""

    def __init__(self) -> None:
        super().__init__({"near": In(WORDS), "far": Out(WORDS)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        near, far = self.near, self.far
        # Until `start` has arrived, what the far side says is about no transfer.
        started, writes = Signal(), Signal()
        m.d[FAST] += [
            far.start.eq(pulses_up(m, near.start)),
            far.wiping.eq(near.wiping),
            far.keeps_statuses.eq(near.keeps_statuses),
            started.eq((started | far.start.any()) & ~far.wiping),
            writes.eq((writes | far.start[Channel.OUT]) & ~far.wiping),
        ]
        m.d.sync += near.busy.eq(far.busy | ~started)
        m.d.comb += near.stirs.eq(pulses_down(m, far.stirs))
        self._carry_reads(m, started)
        self._carry_writes(m, writes)
        return m

    def _carry_reads(self, m: Module, started: Signal) -> None:
        near, far = self.near, self.far
        read = Signal(WORD_BITS, reset_less=True)
        with m.If(near.wiping):
            m.d.sync += read.eq(0)
        with m.Elif(near.reading):
            m.d.sync += read.eq(near.read)

        coming = pulses_up(m, Cat(near.moved[Channel.IN], near.moved[Channel.FLAGS]))
        came = Signal(2)
        m.d[FAST] += [came.eq(coming), far.may_relay.eq(near.may_relay & started & ~coming.any())]
        m.d.comb += [
            far.read.eq(read),
            far.reading.eq(came.any()),
            Cat(far.moved[Channel.IN], far.moved[Channel.FLAGS]).eq(came),
        ]

        # The far side goes on asking for flags until they are there.
        wants_data, wants_flags, flags_on_way = Signal(), Signal(), Signal()
        m.d.sync += [
            wants_data.eq(far.wants[Channel.IN]),
            flags_on_way.eq(near.moved[Channel.FLAGS]),
            wants_flags.eq(far.wants[Channel.FLAGS] & ~near.moved[Channel.FLAGS] & ~flags_on_way),
        ]
        m.d.comb += [
            near.wants[Channel.IN].eq(wants_data),
            near.wants[Channel.FLAGS].eq(wants_flags),
        ]

    def _carry_writes(self, m: Module, writes: Signal) -> None:
        near, far = self.near, self.far
        m.submodules.words = words = Down(WORD_BITS + WORD_BYTES)
        m.submodules.statuses = statuses = Down(WORD_BITS)
        waiting = Signal.like(words.sink.payload, reset_less=True)
        free, wanted = ~words.sink.valid | words.sink.ready, writes & far.wants[Channel.OUT]
        with m.If(free):
            m.d[FAST] += [words.sink.valid.eq(wanted), waiting.eq(Cat(far.received, far.lanes))]
        m.d.comb += [
            words.sink.payload.eq(waiting),
            far.moved[Channel.OUT].eq(free & wanted),
            Cat(near.received, near.lanes).eq(words.source.payload),
            near.wants[Channel.OUT].eq(words.source.valid),
            near.wants_two.eq(words.sink.valid),
            words.source.ready.eq(near.moved[Channel.OUT] | near.wiping),
            statuses.sink.valid.eq(far.wants[Channel.STATUSES]),
            statuses.sink.payload.eq(far.status),
            far.moved[Channel.STATUSES].eq(statuses.sink.ready),
            near.status.eq(statuses.source.payload),
            near.wants[Channel.STATUSES].eq(statuses.source.valid),
            # One past the count may have set out before the far side knew.
            statuses.source.ready.eq(near.moved[Channel.STATUSES] | ~near.keeps_statuses),
        ]
