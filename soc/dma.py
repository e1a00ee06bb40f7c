"""Adds the DMA engine to a LiteX SoC, and attaches cores' streams to it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from litex.gen import LiteXModule
from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect import wishbone
from litex.soc.interconnect.csr_eventmanager import EventManager, EventSourceLevel
from migen import Signal

from litegf.gateware.fabric.dma.engine import Engine
from litegf.gateware.fabric.dma.feeder import Feeder
from litegf.gateware.fabric.dma.header import DmaPlacement
from litegf.gateware.fabric.dma.layout import BUS, CONTROL, Layout, Region, attached_name
from litegf.gateware.fabric.dma.registers import REGISTERS_SIZE
from litegf.soc.component import bus_nets, instantiate, stream_nets, word_bus
from litegf.soc.crossing import BusCrossing
from litegf.soc.instance import CoreInstance
from litegf.soc.regions import check_name, uncached_origin

__all__ = ["Dma", "add_dma"]

# More cores than this fill so much of a chip that their streams need outposts.
_CORES_NEARBY = 4


def add_dma(
    soc: Any, *instances: CoreInstance, bus_master: bool = True, name: str = "dma"
) -> "Dma":
    """Gives `soc` its one engine, with the streams of `instances` attached, but for wide ones.

    Without `bus_master` the CPU moves the data, through the same driver. `name` is that of the
    engine's bus region, CSRs and interrupt. If one of `instances` has a clock that is `in_step`,
    the engine's streams and relays run in that clock.
    """
    if dma_of(soc):
        raise ValueError("this SoC has a DMA engine already: attach further streams to that one")
    check_name(soc, name)
    origin = uncached_origin(soc, name, REGISTERS_SIZE)
    domain = next((instance.domain for instance in instances if instance.in_step), "sys")
    dma = Dma(soc, name, origin, bus_master, domain)
    for instance in instances:
        dma.attach(instance)
    region = SoCRegion(origin=origin, size=REGISTERS_SIZE, cached=False)
    soc.bus.add_slave(name, dma.control, region)
    if bus_master:
        # As LiteX's own masters do, use the CPU's coherent port if it has one.
        getattr(soc, "dma_bus", soc.bus).add_master(name, dma.bus)
    soc.add_module(name=name, module=dma)
    if soc.irq.enabled:
        soc.irq.add(name, use_loc_if_exists=True)
    return dma


def dma_of(soc: Any) -> "Dma | None":
    return next((module for module in vars(soc).values() if isinstance(module, Dma)), None)


class Dma(LiteXModule):
    """What `add_dma` returns."""

    def __init__(self, soc: Any, name: str, origin: int, bus_master: bool, domain: str) -> None:
        self.control, self.bus = word_bus(), word_bus()
        self.ev = EventManager()
        self.ev.done = EventSourceLevel(
            name="done", description="A transfer has ended. `lgf_dma_wait` clears this."
        )
        self.ev.finalize()

        self._name, self._origin, self._domain = name, origin, domain
        # Kept in a closure: LiteX would take an attribute for a submodule.
        self._soc = lambda: soc
        in_step = bus_master and domain != "sys"
        self._layout = Layout(streams=(), regions=(), bus_master=bus_master, in_step=in_step)
        self._attached: set[str] = set()
        self._dram: wishbone.Interface | None = None
        self._take_dram_port()
        control, ended = self.control, self.ev.done.trigger
        if domain != "sys" and not bus_master:
            # The Feeder has no side that faces memory, so all of it is in the cores' clock.
            control, ended = word_bus(), Signal(name=f"{name}_far_ended")
            self.bus_crossing = BusCrossing(self.control, control, domain, in_step=True)
            self.sync += self.ev.done.trigger.eq(ended)
        self._nets = {
            "ended": ended,
            **bus_nets("control", CONTROL, control),
            **bus_nets("bus", BUS, self.bus),
        }

    def attach(self, instance: CoreInstance, *streams: str) -> None:
        """Attaches the named streams, or else all but the wide ones. The others stay free for your
        own gateware."""
        declared = {stream.name: stream for stream in instance.core.narrow.streams}
        if not declared:
            raise ValueError(f"{instance.name} has no streams to attach")
        self._attached.add(instance.name)
        for stream in streams or declared:
            endpoint = instance.endpoint(stream, self._domain, narrow=True)
            attached = replace(declared[stream], name=attached_name(instance.name, stream))
            self._layout = replace(self._layout, streams=(*self._layout.streams, attached))
            self._nets |= stream_nets(attached, endpoint)

    def placement(self) -> DmaPlacement:
        """Internal. Ask only once the SoC has all its memories."""
        self._take_dram_port()
        soc = self._soc()
        bus = soc.bus
        # DRAM to which the CPU has ports of its own needn't be a slave of the bus.
        memories = {*bus.slaves, *(["main_ram"] if soc.cpu.memory_buses else [])}
        # What the CPU may cache is memory. Ports, windows and CSRs are never cached.
        regions = tuple(
            Region.inside(region.origin, region.size, writable="w" in region.mode)
            for name, region in bus.regions.items()
            if region.cached and name in memories
        )
        timeout = int(bus.timeout or self._layout.bus_timeout)
        spread = self._layout.in_step and len(self._attached) > _CORES_NEARBY
        layout = replace(self._layout, regions=regions, bus_timeout=timeout, spread=spread)
        dram = bus.regions["main_ram"].origin if self._dram else None
        return DmaPlacement(layout, f"{self._origin:#x}", dram)

    def _take_dram_port(self) -> None:
        """Where the CPU has its own ports to DRAM and no coherent one, the engine needs one too.

        The bus reaches that DRAM through the L2 cache, which the CPU goes round and so can't flush.
        LiteDRAM gives ports until it is finalised, so one that comes later is asked at the end.
        """
        soc = self._soc()
        separate = hasattr(soc, "sdram") and soc.cpu.memory_buses and "main_ram" in soc.bus.slaves
        if self._dram or not (separate and self._layout.bus_master):
            return
        from litedram.frontend.wishbone import LiteDRAMWishbone2Native

        port = soc.sdram.crossbar.get_port()
        port.data_width = 1 << port.data_width.bit_length() - 1  # without ECC's bits
        # LiteDRAM's own converter would acknowledge a write that it still holds.
        wide = wishbone.Interface(data_width=port.data_width, address_width=32, addressing="word")
        self._dram = word_bus()
        self.submodules += wishbone.Converter(self._dram, wide)
        self.submodules += LiteDRAMWishbone2Native(wide, port, soc.bus.regions["main_ram"].origin)

    def do_finalize(self) -> None:
        """Internal: LiteX calls it once the SoC is complete."""
        soc, layout = self._soc(), self.placement().layout
        if not layout.streams:
            raise ValueError("the DMA engine has no streams: give add_dma a core that has some")
        if self._dram:
            master = word_bus()
            self._nets |= bus_nets("bus", BUS, master)
            dram = soc.bus.regions["main_ram"]

            def in_dram(word_address: Any) -> Any:
                """The region's own `decoder` serves only the SoC's bus, whose words may differ."""
                bits = dram.size_pow2.bit_length() - 1
                return word_address[bits - 2 :] == dram.origin >> bits

            routes = [(in_dram, self._dram), (lambda address: ~in_dram(address), self.bus)]
            self.submodules += wishbone.Decoder(master, routes)
        component = Engine(layout) if layout.bus_master else Feeder(layout)
        folder, name = Path(soc.builder.gateware_dir), f"litegf_{self._name}"
        domain, fast = ("sys", self._domain) if layout.in_step else (self._domain, None)
        self.specials += instantiate(
            soc.platform, folder, name, component, self._nets, domain, fast=fast
        )
