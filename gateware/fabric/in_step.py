"""Crossings between `sync` and a clock that is *in step* with it.

That clock, `FAST`, is two or more times as fast, has an edge at each of `sync`'s, and is reset with
it. So a crossing needs no synchroniser, and always takes the same cycles. One side flips a bit at
an edge of `sync`, and the other has answered before the next. Every path from one clock to the
other must fit in a cycle of the fast one.
"""

from typing import Any

from amaranth import ClockDomain, Elaboratable, Module, Mux, Signal, Value
from amaranth.hdl import ShapeLike
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from litegf.gateware.fabric.port import REQUEST, WORD_BITS, PortSignature

FAST = "core"


def pulses_up(m: Module, pulses: Value) -> Value:
    """Each bit is high for the first fast cycle after a cycle in which it was high in `sync`."""
    flipped, seen = (Signal(len(pulses), name=name) for name in ("flipped", "seen"))
    m.d.sync += flipped.eq(flipped ^ pulses)
    m.d[FAST] += seen.eq(flipped)
    return flipped ^ seen


def pulses_down(m: Module, pulse: Value) -> Value:
    """High for a cycle of `sync` after one or more fast cycles in which `pulse` was."""
    flipped, seen, came = Signal(), Signal(), Signal()
    with m.If(pulse):
        m.d[FAST] += flipped.eq(~seen)
    m.d.sync += [seen.eq(flipped), came.eq(flipped != seen)]
    return came


class TwoClocks(Elaboratable):
    """`component` as a top module. Left to itself, Amaranth would list the two domains' ports in an
    order that changes from run to run, and so would every digest and placement."""

    def __init__(self, component: wiring.Component) -> None:
        self._component, self._domains = component, (ClockDomain("sync"), ClockDomain(FAST))
        nets: list[Any] = [net for domain in self._domains for net in (domain.clk, domain.rst)]
        clocks = {net.name: net for net in nets}
        members = component.signature.members
        self.signature = wiring.Signature({**members, **dict.fromkeys(clocks, In(1))})
        for name in self.signature.members:
            setattr(self, name, clocks[name] if name in clocks else getattr(component, name))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.domains += self._domains
        m.submodules.inner = self._component
        return m


class _Stage(wiring.Component):
    def __init__(self, payload: ShapeLike) -> None:
        signature = stream.Signature(payload)
        super().__init__({"sink": In(signature), "source": Out(signature)})


class Skid(_Stage):
    """Makes the sink's `ready` a register, and adds no cycle. It has one clock."""

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sink, source = self.sink, self.source
        kept, full = Signal.like(sink.payload, reset_less=True), Signal()
        m.d.comb += [
            sink.ready.eq(~full),
            source.valid.eq(sink.valid | full),
            source.payload.eq(Mux(full, kept, sink.payload)),
        ]
        m.d.sync += full.eq(source.valid & ~source.ready)
        with m.If(~full):
            m.d.sync += kept.eq(sink.payload)
        return m


class Up(_Stage):
    """From `sync` to the fast clock, through one register of `sync`'s."""

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sink, source = self.sink, self.source
        held, given, taken = Signal.like(sink.payload, reset_less=True), Signal(), Signal()
        m.d.comb += [
            source.valid.eq(given != taken),
            source.payload.eq(held),
            sink.ready.eq(given == taken),
        ]
        with m.If(sink.ready):
            m.d.sync += [held.eq(sink.payload), given.eq(given ^ sink.valid)]
        with m.If(source.ready):
            m.d[FAST] += taken.eq(given)
        return m


class Down(_Stage):
    """From the fast clock to `sync`, which copies a payload and only then takes it."""

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sink, source = self.sink, self.source
        copy, free = Signal.like(sink.payload, reset_less=True), Signal()
        m.d.comb += [
            free.eq(~source.valid | source.ready),
            source.payload.eq(copy),
            sink.ready.eq(pulses_up(m, free & sink.valid)),
        ]
        with m.If(free):
            m.d.sync += [source.valid.eq(sink.valid), copy.eq(sink.payload)]
        return m


class PortCrossing(wiring.Component):
    """A command port, from `near` in `sync` to `far` in the fast clock.

    It takes a request in every cycle. What a core answers in one of its cycles is there after two
    of `sync`'s. All that `near` sees comes from its own registers, for the CPU's sake.
    """

    def __init__(self) -> None:
        super().__init__({"near": In(PortSignature()), "far": Out(PortSignature())})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.skid = skid = Skid(REQUEST)
        m.submodules.up = up = Up(REQUEST)
        m.submodules.down = down = Down(WORD_BITS)
        wiring.connect(m, wiring.flipped(self.near.request), skid.sink)
        wiring.connect(m, skid.source, up.sink)
        wiring.connect(m, up.source, wiring.flipped(self.far.request))
        wiring.connect(m, wiring.flipped(self.far.response), down.sink)
        wiring.connect(m, down.source, wiring.flipped(self.near.response))
        return m
