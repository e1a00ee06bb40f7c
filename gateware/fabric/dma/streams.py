"""The engine's side that faces the cores, which runs in their clock."""

from amaranth import Cat, Module, Mux, ResetInserter, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.expressions import delayed
from litegf.gateware.fabric.adapters.wishbone import WORD_BYTES
from litegf.gateware.fabric.dma.layout import Layout
from litegf.gateware.fabric.dma.outposts import SINKS
from litegf.gateware.fabric.dma.registers import Channel, Start
from litegf.gateware.fabric.dma.switch import SYMBOL_BYTES
from litegf.gateware.fabric.dma.symbols import Receiver, Sender
from litegf.gateware.fabric.in_step import Skid
from litegf.gateware.fabric.port import WORD_BITS

# Seen from the side that faces the bus.
WORDS = wiring.Signature(
    {
        "start": Out(range(2 * Start.QUIET)),
        "wiping": Out(1),
        "may_relay": Out(1),  # never while `reading`: the Sender has one input register
        "wants": In(len(Channel)),  # each channel that could move a word
        "wants_two": In(1),  # the Receiver could
        "moved": Out(len(Channel)),
        "reading": Out(1),
        "read": Out(WORD_BITS),  # data or flags
        "received": In(WORD_BITS),
        "lanes": In(WORD_BYTES),
        "keeps_statuses": Out(1),
        "status": In(WORD_BITS),
        "busy": In(1),
        "stirs": In(1),  # a symbol moves
    }
)


class Streams(wiring.Component):
    """The Sender, the Receiver and the relay between them. Their settings stand still during a
    transfer, so the engine writes those from its own clock."""

    def __init__(self, layout: Layout) -> None:
        self._in_step, self._spread = layout.in_step, layout.spread
        self.sender, self.receiver = Sender(layout), Receiver(layout)
        super().__init__(
            {
                "words": In(WORDS),
                "sent": Out(layout.symbols(In)),
                "received": In(layout.symbols(Out)),
                "sink_bytes": In(SYMBOL_BYTES),
                "source_bytes": In(SYMBOL_BYTES),
                **({"outposts": In(SINKS)} if layout.spread else {}),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.sender = sender = self.sender
        m.submodules.receiver = receiver = self.receiver
        words, sent, relayed = self.words, sender.stream, Signal()
        if self._in_step:
            # A core may be far away, and its `ready` would move a hundred registers.
            m.submodules.skid = skid = ResetInserter(words.wiping)(Skid(sent.payload.shape()))
            wiring.connect(m, sent, skid.sink)
            sent = skid.source
        wiring.connect(m, sent, wiring.flipped(self.sent))
        wiring.connect(m, wiring.flipped(self.received), receiver.stream)

        starts_relay = (words.start & Start.RELAY).any()
        m.d.comb += [
            sender.symbol_bytes.eq(self.sink_bytes),
            receiver.symbol_bytes.eq(self.source_bytes),
            sender.start.eq(words.start[Channel.IN] | starts_relay),
            receiver.start.eq(words.start[Channel.OUT] | starts_relay),
            sender.has_flags.eq(words.start[Channel.FLAGS]),
            receiver.keeps_statuses.eq(words.keeps_statuses),
            sender.wiping.eq(words.wiping),
            receiver.wiping.eq(words.wiping),
            relayed.eq(words.may_relay & sender.wants & receiver.wants),
            # In the order of `Channel`.
            words.wants.eq(
                Cat(sender.wants, receiver.wants, sender.wants_flags, receiver.wants_status)
            ),
            Cat(sender.moved, receiver.moved, sender.moved_flags, receiver.moved_status).eq(
                words.moved | relayed.replicate(2)
            ),
            sender.reading.eq(words.reading | words.may_relay),
            sender.word.eq(Mux(words.may_relay, receiver.word, words.read)),
            words.wants_two.eq(receiver.wants_two),
            words.received.eq(receiver.word),
            words.lanes.eq(receiver.lanes),
            words.status.eq(receiver.status),
        ]
        busy = sender.busy | sent.valid | receiver.busy
        stirs = Cat(each.valid & each.ready for each in (sent, receiver.stream)).any()
        if self._spread:
            busy, stirs = busy | self.outposts.hold, delayed(m, stirs | self.outposts.gave)
        m.d.comb += [words.busy.eq(busy), words.stirs.eq(stirs)]
        return m
