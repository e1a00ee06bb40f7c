"""The engine: RAM to a sink and a source to RAM, both at once.

    bus ──▶ Sender's ring ──▶ Switch ──▶ a core ──▶ Switch ──▶ Receiver's ring ──▶ bus

A relay hands the Receiver's words to the Sender, so that they never reach the bus.
With `Layout.in_step`, all between the two buses is in the cores' clock.
The Master decides whose word the bus moves. No decision looks at a symbol, a flag or a status.
"""

from amaranth import Cat, DomainRenamer, Module, Mux, Signal
from amaranth.lib import wiring

from litegf.gateware.fabric.dma.crossing import WordCrossing
from litegf.gateware.fabric.dma.layout import Layout
from litegf.gateware.fabric.dma.master import Master
from litegf.gateware.fabric.dma.registers import Channel, Register, Start, State
from litegf.gateware.fabric.dma.ring import ROWS
from litegf.gateware.fabric.dma.streams import WORDS, Streams
from litegf.gateware.fabric.dma.switch import Switch, add_control_and_switch
from litegf.gateware.fabric.port import WORD_BITS


class Engine(wiring.Component):
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._master, self._streams = Master(layout), Streams(layout)
        self._words = WORDS.create(path=("words",))
        # A reset may cut a transfer short, so the engine starts by wiping.
        self._running, self._wiping = Signal(name="running"), Signal(name="wiping", init=1)
        self._start = Signal(range(2 * Start.QUIET), name="start")
        self._relays, self._quiet = Signal(name="relays"), Signal(name="quiet")
        self._state = Signal(range(2 * State.WROTE), name="state")
        super().__init__(layout.signature)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.master = master = self._master
        sender, receiver = self._streams.sender, self._streams.receiver
        control, switch = add_control_and_switch(m, self, self._layout)
        self._add_streams(m, switch)

        patience, starts = Signal(WORD_BITS), control.writes(Register.START)
        control.keep(m, Register.FIRST + Channel.IN, sender.offset)
        control.keep(m, Register.FIRST + Channel.OUT, receiver.offset)
        control.keep(m, Register.IN_SYMBOLS, sender.symbols)
        control.keep(m, Register.OUT_SYMBOLS, receiver.symbols)
        control.keep(m, Register.PACKET_SYMBOLS, sender.packet_symbols)
        control.keep(m, Register.PATIENCE, patience)
        group = control.address & -len(Channel)
        m.d.comb += [
            master.set_first.eq(control.writing & (group == Register.FIRST)),
            master.set_last.eq(control.writing & (group == Register.LAST)),
            master.set_channel.eq(control.address),
            master.set_address.eq(control.value[2:]),
            self._start.eq(Mux(starts, control.value, 0)),
            control.locked.eq(self._running | self._wiping),
            control.answer.eq(self._state | Mux(control.locked, State.BUSY, 0)),
            self.ended.eq((self._state & State.ENDED).any() & ~self._quiet),
        ]
        self._serve_words(m)
        self._supervise(m, patience)
        with m.If(starts):
            writes = control.value[Channel.OUT] | control.value[Channel.STATUSES]
            m.d.sync += [
                self._running.eq(1),
                self._state.eq(Mux(writes, State.WROTE, 0)),
                self._relays.eq((control.value & Start.RELAY).any()),
                self._quiet.eq((control.value & Start.QUIET).any()),
            ]
        with m.If(control.writes(Register.COLLECT)):
            m.d.sync += self._state.eq(0)
        return m

    def _add_streams(self, m: Module, switch: Switch) -> None:
        streams = self._streams
        m.submodules.streams = DomainRenamer(self._layout.stream_domain)(streams)
        wiring.connect(m, streams.sent, switch.sent)
        wiring.connect(m, switch.received, streams.received)
        m.d.comb += [
            switch.pace.eq(streams.receiver.pace),
            streams.sink_bytes.eq(switch.sink_bytes),
            streams.source_bytes.eq(switch.source_bytes),
        ]
        if self._layout.spread:
            m.d.comb += [
                switch.wiping.eq(streams.words.wiping),
                streams.outposts.eq(switch.outposts),
            ]
        if self._layout.in_step:
            m.submodules.crossing = crossing = WordCrossing()
            wiring.connect(m, self._words, crossing.near)
            wiring.connect(m, crossing.far, streams.words)
        else:
            wiring.connect(m, self._words, streams.words)

    def _serve_words(self, m: Module) -> None:
        master, words, bus = self._master, self._words, self.bus
        writing, beside_data = master.channel
        m.d.comb += [
            master.start.eq(self._start),
            words.start.eq(self._start),
            words.wiping.eq(self._wiping),
            words.may_relay.eq(self._relays & self._running & ~master.active),
            words.keeps_statuses.eq(master.live[Channel.STATUSES]),
            master.wants.eq(words.wants),
            master.wants_two.eq(Cat(words.wants[Channel.IN], words.wants_two)),
            words.moved.eq(master.moved),
            bus.cyc.eq(master.active),
            bus.stb.eq(master.active),
            bus.we.eq(writing),
            bus.adr.eq(master.address),
            bus.sel.eq(Mux(master.channel == Channel.OUT, words.lanes, -1)),
            bus.dat_w.eq(Mux(beside_data, words.status, words.received)),
            master.ack.eq(bus.ack),
            words.reading.eq(master.active & ~writing),
            words.read.eq(bus.dat_r),
        ]

    def _supervise(self, m: Module, patience: Signal) -> None:
        """Ends the transfer, well or badly, and then wipes. One counter times all of that."""
        master, words, state = self._master, self._words, self._state
        waited = Signal(WORD_BITS)
        was_active, progressed, stalled, unanswered, owed = (Signal() for _ in range(5))
        m.d.sync += [
            was_active.eq(master.active),
            progressed.eq(Mux(master.active, self.bus.ack | ~was_active, words.stirs)),
            waited.eq(waited + 1),
        ]
        # LiteX's interconnect ends an access that times out with `ack` and all ones, not with
        # `err`. So the engine gives up first, early enough to cover these registers' delay.
        limit = self._layout.bus_timeout - 8
        quiet = self._running & ~progressed
        m.d.sync += [
            unanswered.eq(master.active & (quiet & was_active & (waited == limit) | self.bus.err)),
            stalled.eq(~master.active & quiet & (waited == patience)),
        ]
        bad_address = unanswered | master.refused
        gives_up = stalled & ~master.active  # an access that has just begun is progress
        finished = ~master.live.any() & ~words.busy
        m.d.comb += master.stop.eq(bad_address | gives_up | master.active & self.bus.err)

        with m.If(self._wiping):
            with m.If(waited[: ROWS.bit_length()] == ROWS):
                m.d.sync += [self._wiping.eq(0), state.eq(state | Mux(owed, State.ENDED, 0))]
        with m.Elif(~self._running | progressed):
            m.d.sync += waited.eq(0)
        with m.If(self._running & (finished | bad_address | gives_up)):
            errors = Mux(gives_up, State.STALLED, 0) | Mux(bad_address, State.BAD_ADDRESS, 0)
            m.d.sync += [
                self._running.eq(0),
                self._wiping.eq(1),
                owed.eq(1),
                waited.eq(0),
                state.eq(state | errors),
            ]
