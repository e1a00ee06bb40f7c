"""The part of the generated C header that drivers/dma.c reads."""

from dataclasses import astuple, dataclass

from amaranth.lib.wiring import In, Out

from litegf.gateware.core import Constant
from litegf.gateware.fabric.dma.layout import Layout, attached_name, symbol_bytes
from litegf.gateware.fabric.dma.registers import (
    Channel,
    FeederRegister,
    Mark,
    Register,
    Start,
    State,
)

_PREFIXES = {
    Channel: "channel",
    Register: "register",
    FeederRegister: "register",
    Mark: "mark",
    Start: "start",
    State: "state",
}


@dataclass(frozen=True)
class DmaPlacement:
    layout: Layout
    base: str | None  # a C expression for its bus address; None where the SoC has none
    dram: int | None = None  # the origin of DRAM to which it has a port of its own

    def number(self, instance: str, stream: str) -> int:
        """0 for a stream that isn't attached."""
        numbers = {each.name: n for n, each in enumerate(self.layout.streams, start=1)}
        return numbers.get(attached_name(instance, stream), 0)

    def constants(self) -> dict[str, Constant]:
        """Each becomes the macro `LGF_DMA_<KEY>`. A set of streams has a bit for each number."""
        layout = self.layout
        sinks = layout.numbered(In)
        sizes = list(enumerate(map(symbol_bytes, layout.streams), start=1))
        return {
            "sinks": sum(1 << number for number in sinks),
            "flagged_sinks": sum(1 << number for number, sink in sinks.items() if sink.sideband),
            "sources": sum(1 << number for number in layout.numbered(Out)),
            "over_one_byte": sum(1 << number for number, size in sizes if size > 1),
            "over_two_bytes": sum(1 << number for number, size in sizes if size > 2),
            "regions": tuple(map(astuple, layout.regions)) or ((0, 0, 0),),
            **({} if self.dram is None else {"own_port_origin": self.dram}),
            **{
                f"{prefix}_{name}": member.value
                for kind, prefix in _PREFIXES.items()
                for name, member in kind.__members__.items()
            },
        }


NO_DMA = DmaPlacement(Layout(streams=(), regions=(), bus_master=False), None)
