"""A component's streams as AXI4-Stream ports."""

from collections.abc import Sequence

from amaranth import Cat, ClockDomain, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In

from litegf.gateware.fabric.stream import Stream


def prefix(stream: Stream) -> str:
    """Vendors' tools group ports into an interface by names of this form."""
    return f"{'s' if stream.flow == In else 'm'}_axis_{stream.name}"


def user_fields(stream: Stream) -> list[str]:
    return [name for name, _ in stream.sideband if name != "keep"]


def _ports(stream: Stream) -> dict[str, wiring.Member]:
    user_bits = sum(stream.fields[name] for name in user_fields(stream))
    ports = {
        "tvalid": stream.flow(1),
        "tready": stream.flow.flip()(1),
        "tdata": stream.flow(stream.width + -stream.width % 8),
        **({"tkeep": stream.flow(stream.fields["keep"])} if "keep" in stream.fields else {}),
        "tlast": stream.flow(1),
        **({"tuser": stream.flow(user_bits)} if user_bits else {}),
    }
    return {f"{prefix(stream)}_{name}": member for name, member in ports.items()}


class WithAxiStreams(wiring.Component):
    """`inner` on `aclk` and `aresetn`. Its other ports pass through.

    A sideband's `keep` is `tkeep`, and the rest of it is `tuser`.
    """

    def __init__(self, inner: wiring.Component, streams: Sequence[Stream]) -> None:
        self._inner, self._streams = inner, streams
        members = {"aclk": In(1), "aresetn": In(1), **inner.signature.members}
        for stream in streams:
            del members[stream.name]
            members |= _ports(stream)
        super().__init__(members)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.domains.sync = sync = ClockDomain("sync")
        m.d.comb += [sync.clk.eq(self.aclk), sync.rst.eq(~self.aresetn)]
        m.submodules.inner = inner = self._inner
        outside = {path: value for path, _, value in self.signature.flatten(self)}
        for path, member, value in inner.signature.flatten(inner):
            if path in outside:
                m.d.comb += (
                    value.eq(outside[path]) if member.flow == In else outside[path].eq(value)
                )

        for stream in self._streams:
            own = getattr(inner, stream.name)
            axi = {name.rpartition("_")[2]: getattr(self, name) for name in _ports(stream)}
            fields = {"tdata": own.p.data, "tlast": own.p.last}
            if "tkeep" in axi:
                fields["tkeep"] = own.p.keep
            if "tuser" in axi:
                fields["tuser"] = Cat(own.p[name] for name in user_fields(stream))
            # Nothing is offered or taken in a reset, even before its first clock edge.
            if stream.flow == In:
                # AXI4-Stream doesn't mark a packet's start: it is what follows an end.
                first = Signal(init=1)
                with m.If(own.valid & own.ready):
                    m.d.sync += first.eq(own.p.last)
                m.d.comb += [field.eq(axi[port]) for port, field in fields.items()]
                m.d.comb += [own.p.first.eq(first), own.valid.eq(axi["tvalid"])]
                m.d.comb += axi["tready"].eq(own.ready & self.aresetn)
            else:
                if "tkeep" in axi:
                    # An interconnect may remove null bytes and their `tuser`. So a word that is
                    # no result, such as a verdict, is kept whole.
                    fields["tkeep"] = Mux(own.p.keep.any(), own.p.keep, -1)
                m.d.comb += [axi[port].eq(field) for port, field in fields.items()]
                m.d.comb += [
                    axi["tvalid"].eq(own.valid & self.aresetn),
                    own.ready.eq(axi["tready"]),
                ]
        return m
