"""Adds cores to a LiteX SoC."""

import os
from pathlib import Path
from typing import Any

from amaranth import Value
from litex.gen import LiteXModule
from litex.soc.integration.soc import SoCRegion
from migen import Signal

from litegf.gateware.core import Core
from litegf.gateware.fabric.adapters.cfu import CFU_SIGNATURE, Dispatcher
from litegf.gateware.fabric.adapters.peripheral import Peripheral
from litegf.gateware.fabric.adapters.wishbone import region_size
from litegf.gateware.fabric.dma.header import NO_DMA
from litegf.gateware.fabric.in_step import PortCrossing
from litegf.gateware.fabric.port import PortSignature
from litegf.gateware.header import Placement, c_headers
from litegf.soc.component import instantiate
from litegf.soc.dma import dma_of
from litegf.soc.instance import CoreInstance
from litegf.soc.regions import check_name, uncached_origin

__all__ = ["CFU_CPU", "CoreInstance", "add_core"]

# SoCCore's arguments for `add_core(cfu=True)`. LiteX insists on a file for the CFU, and its `Cfu`
# module has no bus ports, so this names an empty one and the dispatcher takes its place.
CFU_CPU = {"cpu_type": "vexriscv", "cpu_variant": "full+cfu", "cpu_cfu": os.devnull}


def add_core(
    soc: Any,
    core: Core,
    *,
    cfu: bool = False,
    origin: int | None = None,
    name: str | None = None,
    domain: str = "sys",
    in_step: bool = False,
) -> CoreInstance:
    """Gives `soc` the core's CSRs, bus region and interrupt, and `generated/litegf.h`.

    With `cfu`, custom instructions reach the core too; the SoC must be made with `CFU_CPU`.
    `origin` fixes the region's address, which must not be cached. `name` tells several cores of
    one kind apart, and `domain` is the clock domain that the core runs in. `in_step` promises that
    its clock is a whole multiple of `sys`, with an edge at each of `sys`'s, and is reset with it.
    """
    name = core.name if name is None else name
    check_name(soc, name)
    if in_step and domain == "sys":
        raise ValueError("`in_step` is for a `domain` that is faster than 'sys'")
    if cfu:
        _check_instructions(soc, core, domain, in_step)
    size = region_size(core.window)
    origin = uncached_origin(soc, name, size, origin)

    if cfu:
        add_dispatcher(soc)
    if soc.bus.timeout:
        # An access may wait for a whole program, and LiteX would make up its answer.
        soc.bus.timeout = max(soc.bus.timeout, 2 * (core.wait_bound or 0))
    instance = CoreInstance(core, name, domain, in_step)
    cores = _cores_of(soc)
    soc.bus.add_slave(name, instance.bus, SoCRegion(origin=origin, size=size, cached=False))
    soc.add_module(name=name, module=instance)
    if soc.irq.enabled:
        soc.irq.add(name, use_loc_if_exists=True)
    cores.members.append((Placement(core, f"{origin:#x}", cfu, name), instance))
    return instance


def add_dispatcher(soc: Any, *, buffered: bool = False) -> None:
    """Answers the CPU's custom instructions, with 0 until a core takes them."""
    if not _cores_of(soc).cpu_nets:
        soc.litegf.take_cfu_port()
        soc.litegf.buffered = buffered


def instances(soc: Any) -> list[CoreInstance]:
    return [instance for _, instance in _cores_of(soc).members]


def _check_instructions(soc: Any, core: Core, domain: str, in_step: bool) -> None:
    if not core.funct3:
        raise ValueError(f"{core.name} has no custom instructions")
    if not hasattr(soc.cpu, "cfu_bus"):
        raise ValueError("this CPU has no CFU port: make the SoC with **CFU_CPU")
    if domain != "sys" and not in_step:
        raise ValueError(
            f"custom instructions can't cross to '{domain}' unless it is `in_step`: leave out `cfu`"
        )
    for placement, instance in _cores_of(soc).members:
        if placement.cfu and set(placement.core.funct3) & set(core.funct3):
            raise ValueError(f"{instance.name} has these instructions already: leave out `cfu`")


def _cores_of(soc: Any) -> "_Cores":
    if not hasattr(soc, "litegf"):
        soc.litegf = _Cores(soc)
    return soc.litegf


class _Cores(LiteXModule):
    """Writes the Verilog and the header once the SoC is complete and has a build folder."""

    def __init__(self, soc: Any) -> None:
        self.members: list[tuple[Placement, CoreInstance]] = []
        self.cpu_nets: dict[str, Signal] = {}
        self.buffered = False
        # Kept in a closure: LiteX would take an attribute for a submodule.
        self._soc = lambda: soc

    def take_cfu_port(self) -> None:
        """Claims the CPU's side of the CFU, and drops the `Cfu` instance that LiteX would add."""
        soc = self._soc()
        ports = {name[len("i_") :]: net for name, net in soc.cpu.cfu_params.items()}
        self.cpu_nets = {f"cpu.{name}": ports[name] for name in CFU_SIGNATURE.members}
        del soc.cpu.cfu_params
        soc.platform.sources[:] = [s for s in soc.platform.sources if s[0] != os.devnull]

    def do_finalize(self) -> None:
        soc = self._soc()
        if not hasattr(soc, "builder"):
            raise ValueError("a SoC with LiteGF cores must be built by LiteX's Builder")
        folder = Path(soc.builder.gateware_dir)
        dispatched: dict[str, Any] = {}
        for placement, instance in self.members:
            name = instance.name
            direct = _port_nets(name) if placement.cfu else {}
            dispatched |= _under(instance.core.name, direct)
            if direct and instance.in_step:
                near, direct = direct, _port_nets(f"{name}_far")
                self.specials += instantiate(
                    soc.platform,
                    folder,
                    f"litegf_{name}_crossing",
                    PortCrossing(),
                    _under("near", near) | _under("far", direct),
                    fast=instance.domain,
                )
            nets = {**instance.nets} | _under("direct", direct)
            peripheral = Peripheral(placement.core, direct=placement.cfu, in_step=instance.in_step)
            self.specials += instantiate(
                soc.platform, folder, f"litegf_{name}", peripheral, nets, instance.domain
            )
            for stream, converter in instance.converters.items():
                module = f"litegf_{name}_{stream}_converter"
                self.specials += instantiate(
                    soc.platform, folder, module, *converter, instance.domain, idles=False
                )

        placements = [placement for placement, _ in self.members]
        if self.cpu_nets:
            funct3 = {p.core.name: p.core.funct3 for p in placements if p.cfu}
            dispatcher = Dispatcher(funct3, buffered=self.buffered)
            nets = dispatched | self.cpu_nets
            self.specials += instantiate(
                soc.platform, folder, "litegf_dispatcher", dispatcher, nets, idles=False
            )
        generated = Path(soc.builder.generated_dir)
        generated.mkdir(parents=True, exist_ok=True)
        dma = dma_of(soc)
        for name, text in c_headers(placements, dma.placement() if dma else NO_DMA).items():
            (generated / name).write_text(text)


def _under(port: str, nets: dict[str, Signal]) -> dict[str, Signal]:
    return {f"{port}.{path}": net for path, net in nets.items()}


def _port_nets(name: str) -> dict[str, Signal]:
    signature = PortSignature()
    return {
        ".".join(map(str, path)): Signal(
            len(Value.cast(value)), name="_".join([name, *map(str, path)])
        )
        for path, _, value in signature.flatten(signature.create())
    }
