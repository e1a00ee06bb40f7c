"""Both directions between their streams, with the settings and the counters.

symbol_sink ─▶ inbox ─▶ Viterbi ─▶ synchroniser ─▶ extractor ─▶ block_source
                                                       │ notes
frame_source ◀──────────────────────────────────────  sieve ◀── corrected_sink

block_sink ─▶ framer ─▶ encoder ─▶ symbol_source
"""

from typing import TYPE_CHECKING

from amaranth import Cat, Module, ResetInserter, Signal, Value
from amaranth.lib import fifo, stream, wiring

from litegf.gateware.channel import operations
from litegf.gateware.channel.conventions import MARKER_BITS
from litegf.gateware.channel.encoder import Encoder
from litegf.gateware.channel.extractor import Extractor
from litegf.gateware.channel.framer import Framer
from litegf.gateware.channel.settings import RANGES, SETTINGS
from litegf.gateware.channel.sieve import Sieve
from litegf.gateware.channel.synchroniser import Synchroniser
from litegf.gateware.channel.viterbi import Viterbi
from litegf.gateware.fabric.frontend import CheckingFrontend
from litegf.gateware.fabric.port import WORD_BITS, Operation, Status

if TYPE_CHECKING:
    from litegf.gateware.channel.parameters import Channel

# `symbol_sink` takes so many words at once whenever the core isn't busy.
INBOX_WORDS = 1024
# Longer than any stage works without a sign of it.
_QUIET_CYCLES = 32


class Transceiver(wiring.Component):
    def __init__(self, core: "Channel") -> None:
        self._core = core
        self._settings = Signal(SETTINGS, init=SETTINGS.from_bits(core.configuration))
        self._empties = Signal()
        self._moving: list[Value] = []
        super().__init__(core.signature)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        front = CheckingFrontend(m, self, self._core)
        asked = SETTINGS(front.operand[: SETTINGS.size])
        beyond = (asked[name] >= len(values) for name, values in RANGES.items())
        with m.If(
            front.checks(operations.CONFIGURE) & Cat(*beyond, front.operand[SETTINGS.size :]).any()
        ):
            front.reject(Status.ARGUMENT)
        m.d.sync += self._empties.eq(front.serves(operations.CONFIGURE))
        with m.If(front.serves(operations.CONFIGURE)):
            m.d.sync += self._settings.eq(asked)

        self._send(m)
        for operation, step in self._receive(m).items():
            amount, count = Signal(len(step)), Signal(WORD_BITS, name=f"{operation.name}_count")
            m.d.sync += [amount.eq(step), count.eq(count + amount)]
            with m.If(front.serves(operations.ZERO)):
                m.d.sync += [amount.eq(0), count.eq(0)]
            with m.If(front.serves(operation)):
                front.respond(count)

        quiet = Signal(range(_QUIET_CYCLES + 1), init=_QUIET_CYCLES)
        moving = Signal()
        m.d.sync += [moving.eq(Cat(self._moving).any()), quiet.eq(quiet + ~quiet[-1])]
        with m.If(moving):
            m.d.sync += quiet.eq(0)
        m.d.comb += front.busy.eq(~quiet[-1])
        m.d.sync += self.done.eq((quiet == _QUIET_CYCLES - 1) & ~moving)
        return m

    def _add(self, m: Module, name: str, unit: wiring.Component) -> wiring.Component:
        m.submodules[name] = ResetInserter(self._empties)(unit)
        return unit

    def _send(self, m: Module) -> None:
        encoder = self._add(m, "encoder", Encoder())
        m.d.comb += encoder.convolution.eq(self._settings.convolution)
        wiring.connect(m, encoder.source, wiring.flipped(self.symbol_source))
        self._moving += [encoder.sink.valid, encoder.source.valid]
        if not self._core.framed:
            wiring.connect(m, wiring.flipped(self.bit_sink), encoder.sink)
            return
        framer = self._add(m, "framer", Framer(self._core.block_bytes))
        m.d.comb += framer.randomiser.eq(self._settings.randomiser)
        wiring.connect(m, wiring.flipped(self.block_sink), framer.sink)
        wiring.connect(m, framer.source, encoder.sink)
        self._moving.append(self.block_sink.valid)

    def _receive(self, m: Module) -> dict[Operation, Value]:
        """Returns what each cycle adds to the counters."""
        core = self._core
        viterbi = Viterbi(block_bytes=core.block_bytes if core.framed else None)
        self._add(m, "viterbi", viterbi)
        m.d.comb += viterbi.convolution.eq(self._settings.convolution)
        self._buffer(m, viterbi.sink)
        self._moving.append(viterbi.moving)
        if core.framed:
            return self._deframe(m, viterbi)
        bits = viterbi.source
        wiring.connect(m, bits, wiring.flipped(self.bit_source))
        moves = (bits.valid & bits.ready).replicate(2)
        return {
            operations.SYMBOLS: bits.p.symbols & moves,
            operations.ERRORS: bits.p.errors & moves,
        }

    def _buffer(self, m: Module, symbols: stream.Interface) -> None:
        sink, word = self.symbol_sink, Cat(symbols.p.data, symbols.p.ends)
        inbox = self._add(m, "inbox", fifo.SyncFIFOBuffered(width=len(word), depth=INBOX_WORDS + 1))
        m.d.comb += [
            inbox.w_en.eq(sink.valid),
            inbox.w_data.eq(Cat(sink.p.data, sink.p.ends)),
            sink.ready.eq(inbox.w_rdy),
            inbox.r_en.eq(symbols.ready),
            symbols.valid.eq(inbox.r_rdy),
            word.eq(inbox.r_data),
        ]
        self._moving += [sink.valid, symbols.valid]

    def _deframe(self, m: Module, viterbi: Viterbi) -> dict[Operation, Value]:
        core, settings, bits = self._core, self._settings, viterbi.source
        rival_bytes = core.depth * core.parsed_code.radius + MARKER_BITS // 8
        extractor = self._add(m, "extractor", Extractor(core.block_bytes, rival_bytes))
        synchroniser = ResetInserter(extractor.ended)(Synchroniser(core.block_bytes, rival_bytes))
        self._add(m, "synchroniser", synchroniser)
        sieve = self._add(m, "sieve", Sieve(core.parsed_code, core.depth))

        # The next recording's bits wait until this one's blocks have left.
        ending, taken = Signal(), bits.valid & bits.ready
        ends = (ending | taken & bits.p.last) & ~extractor.ended & ~self._empties
        m.d.sync += [ending.eq(ends), bits.ready.eq(extractor.room & ~ends)]
        m.d.comb += [
            viterbi.locked.eq(synchroniser.locked),
            viterbi.steady.eq(synchroniser.steady),
            synchroniser.tolerance.eq(settings.tolerance),
            synchroniser.takes.eq(taken),
            synchroniser.bit.eq(bits.payload),
            extractor.randomiser.eq(settings.randomiser),
            extractor.valid.eq(synchroniser.valid),
            extractor.marked.eq(synchroniser.marked),
            sieve.randomiser.eq(settings.randomiser),
            sieve.noted.eq(extractor.noted),
            sieve.note.eq(extractor.note),
        ]
        wiring.connect(m, extractor.source, wiring.flipped(self.block_source))
        wiring.connect(m, wiring.flipped(self.corrected_sink), sieve.sink)
        wiring.connect(m, sieve.source, wiring.flipped(self.frame_source))
        self._moving += [extractor.moving, sieve.moving]
        return {
            operations.FRAMES: sieve.passes,
            operations.LOST: sieve.lost,
            operations.LOCKS_LOST: synchroniser.loses_lock,
            operations.CORRECTIONS: sieve.corrections,
            operations.SYMBOLS: synchroniser.symbols,
            operations.ERRORS: synchroniser.errors,
            operations.BLOCKS: extractor.noted,
        }
