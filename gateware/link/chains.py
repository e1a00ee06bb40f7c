"""The two chains. Each has `channel`'s port, which it needs only for counters and settings.

Receiver:     symbol_sink ─▶ channel ─▶ fec ─▶ channel's sieve ─▶ [SDLS ⇄ aesgcm] ─▶ frame_source
Transmitter:  frame_sink ─▶ [SDLS ⇄ aesgcm] ─▶ fec ─▶ channel ─▶ symbol_source
"""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar

from amaranth import Cat, Module, Signal
from amaranth.lib import stream, wiring

from litegf.gateware.aesgcm import Aesgcm
from litegf.gateware.channel import Channel
from litegf.gateware.channel.streams import CORRECTED, SYMBOL_SINK, SYMBOL_SOURCE
from litegf.gateware.core import Core
from litegf.gateware.fabric.stream import Stream
from litegf.gateware.fec import Fec
from litegf.gateware.link.sdls import (
    FRAME_SINK,
    FRAME_SOURCE,
    HEAD_BYTES,
    KEY_SINK,
    TAG_BYTES,
    VERDICT_SOURCE,
    Sdls,
)


@dataclass(frozen=True, kw_only=True)
class Chain(Core):
    """What both directions share."""

    number = Channel.number
    operations = Channel.operations
    own_clock = True
    ends: ClassVar[tuple[Stream, Stream]]
    unit: ClassVar[str]  # of `fec`

    channel: Channel = field(default_factory=lambda: Channel(code="ccsds"))
    sdls: bool = False

    def __post_init__(self) -> None:
        if not self.channel.framed:
            raise ValueError("a chain needs a framed channel")
        if self.sdls and self.channel.frame_bytes <= HEAD_BYTES + TAG_BYTES:
            raise ValueError(
                f"SDLS takes {HEAD_BYTES + TAG_BYTES} bytes of a frame, "
                f"and this code's have only {self.channel.frame_bytes}"
            )

    @property
    def frame_bytes(self) -> int:
        """On the chain's own stream, where a frame has no tag."""
        return self.channel.frame_bytes - TAG_BYTES * self.sdls

    @property
    def streams(self) -> tuple[Stream, ...]:
        return (*self.ends, KEY_SINK, VERDICT_SOURCE) if self.sdls else self.ends

    def settings(self) -> dict[str, str]:
        return {**self.channel.settings(), "sdls": str(self.sdls)}

    def create(self) -> wiring.Component:
        return _Chained(self)

    @abstractmethod
    def join(self, m: Module, outer: Any, channel: Any, fec: Any, sdls: Sdls | None) -> None:
        """Internal: connects the stages' streams."""


@dataclass(frozen=True, kw_only=True)
class Receiver(Chain):
    """From soft symbols to frames, which `sdls` also opens."""

    name = "receiver"
    ends = (SYMBOL_SINK, FRAME_SOURCE)
    unit = "decoder"

    def join(self, m: Module, outer: Any, channel: Any, fec: Any, sdls: Sdls | None) -> None:
        wiring.connect(m, wiring.flipped(outer.symbol_sink), channel.symbol_sink)
        _link(m, channel.block_source, fec.sink)
        verdicts = Cat(fec.source.p[name] for name, _ in CORRECTED)
        m.d.comb += [
            channel.corrected_sink.p.data.eq(verdicts),
            channel.corrected_sink.valid.eq(fec.source.valid),
            fec.source.ready.eq(channel.corrected_sink.ready),
        ]
        frames = _through(m, channel.frame_source, sdls)
        wiring.connect(m, frames, wiring.flipped(outer.frame_source))


@dataclass(frozen=True, kw_only=True)
class Transmitter(Chain):
    """From frames, which `sdls` first seals, to symbols."""

    name = "transmitter"
    ends = (FRAME_SINK, SYMBOL_SOURCE)
    unit = "encoder"

    def join(self, m: Module, outer: Any, channel: Any, fec: Any, sdls: Sdls | None) -> None:
        _link(m, _through(m, wiring.flipped(outer.frame_sink), sdls), fec.sink)
        _link(m, fec.source, channel.block_sink)
        wiring.connect(m, channel.symbol_source, wiring.flipped(outer.symbol_source))


class _Chained(wiring.Component):
    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        super().__init__(chain.signature)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        chain, code = self._chain, self._chain.channel
        m.submodules.channel = channel = code.create()
        m.submodules.fec = fec = Fec(code=code.code, depth=code.depth).create_unit(chain.unit)
        wiring.connect(m, wiring.flipped(self.port), channel.port)
        sdls = None
        if chain.sdls:
            opens = chain.ends[0] == SYMBOL_SINK
            m.submodules.sdls = sdls = Sdls(code.frame_bytes, opens=opens)
            m.submodules.cipher = cipher = Aesgcm(hold=Aesgcm().hold * opens).create()
            wiring.connect(m, sdls.to_cipher, cipher.sink)
            wiring.connect(m, cipher.source, sdls.from_cipher)
            wiring.connect(m, wiring.flipped(self.key_sink), sdls.key_sink)
            wiring.connect(m, sdls.verdict_source, wiring.flipped(self.verdict_source))
        chain.join(m, self, channel, fec, sdls)

        # The decoder may hold a block for long with no sign of it.
        held = Signal(8)
        began, ended = (Signal(name=name) for name in ("began", "ended"))
        source = fec.source
        m.d.sync += [
            began.eq(fec.sink.valid & fec.sink.ready & fec.fills),
            ended.eq(source.valid & source.ready & source.p.last),
            held.eq(held + began - ended),
        ]
        works, busy = channel.status[0] | held.any() | (sdls.busy if sdls else 0), Signal()
        m.d.sync += [busy.eq(works), self.done.eq(busy & ~works)]
        m.d.comb += self.status.eq(Cat(busy, channel.status[1:]))
        return m


def _through(m: Module, frames: stream.Interface, sdls: Sdls | None) -> stream.Interface:
    if not sdls:
        return frames
    wiring.connect(m, frames, sdls.frame_sink)
    return sdls.frame_source


def _link(m: Module, source: stream.Interface, sink: stream.Interface) -> None:
    """Without `last`, so that only their lengths end blocks."""
    m.d.comb += [
        sink.p.data.eq(source.p.data),
        sink.valid.eq(source.valid),
        source.ready.eq(sink.ready),
    ]
