"""Adds cores to a LiteX SoC."""

import os
from pathlib import Path
from typing import Any

from amaranth import Shape, Value
from litex.gen import LiteXModule
from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect import wishbone
from litex.soc.interconnect.csr import CSRField, CSRStatus
from litex.soc.interconnect.csr_eventmanager import EventManager, EventSourcePulse
from migen import Signal

from litegf.gateware.adapters.cfu import CFU_SIGNATURE, Dispatcher
from litegf.gateware.adapters.peripheral import Peripheral
from litegf.gateware.adapters.wishbone import bus_signature, region_size
from litegf.gateware.core import Core
from litegf.gateware.header import Placement, c_header
from litegf.gateware.port import STATUS_BITS, STATUS_MEANINGS, WORD_BITS, PortSignature
from litegf.soc.instance import instantiate

__all__ = ["CFU_CPU", "add_core"]

# SoCCore's arguments for `add_core(cfu=True)`. LiteX insists on a file for the CFU, and its `Cfu`
# module has no bus ports, so this names an empty one and the dispatcher takes its place.
CFU_CPU = {"cpu_type": "vexriscv", "cpu_variant": "full+cfu", "cpu_cfu": os.devnull}


def add_core(soc: Any, core: Core, *, cfu: bool = False, origin: int | None = None) -> None:
    """Gives `soc` the core's CSRs, bus region and interrupt, and `generated/litegf.h`.

    With `cfu`, custom instructions reach the core too; the SoC must be made with `CFU_CPU`.
    `origin` fixes the region's address, which must not be cached.
    """
    size = region_size(core.window)
    uncached = soc.bus.io_regions.values()
    if origin is not None and not any(0 <= origin - io.origin <= io.size - size for io in uncached):
        raise ValueError(
            f"{core.name} can't be at {origin:#x}: the CPU may cache that address and read stale "
            "results; choose one in " + ", ".join(f"{io.origin:#x}+{io.size:#x}" for io in uncached)
        )
    if cfu and not core.funct3:
        raise ValueError(f"{core.name} has no custom instructions")
    if cfu and not hasattr(soc.cpu, "cfu_bus"):
        raise ValueError("this CPU has no CFU port: make the SoC with **CFU_CPU")
    if hasattr(soc, core.name):
        raise ValueError(f"this SoC has a {core.name} already")

    cores = _cores_of(soc)
    if cfu:
        add_dispatcher(soc)
    registers = _Registers(core)
    soc.add_module(name=core.name, module=registers)
    soc.bus.add_slave(core.name, registers.bus, SoCRegion(origin=origin, size=size, cached=False))
    if soc.irq.enabled:
        soc.irq.add(core.name, use_loc_if_exists=True)
    placement = Placement(core, f"{soc.bus.regions[core.name].origin:#x}", cfu)
    cores.members.append((placement, registers))


def add_dispatcher(soc: Any) -> None:
    """Answers the CPU's custom instructions, with 0 until a core takes them."""
    if not _cores_of(soc).cpu_nets:
        soc.litegf.take_cfu_port()


def _cores_of(soc: Any) -> "_Cores":
    if not hasattr(soc, "litegf"):
        soc.litegf = _Cores(soc)
    return soc.litegf


class _Registers(LiteXModule):
    """The CSRs that every core has, and its bus."""

    def __init__(self, core: Core) -> None:
        self.bus = wishbone.Interface(data_width=WORD_BITS, address_width=32, addressing="word")
        self.identity = CSRStatus(
            WORD_BITS,
            name="identity",
            reset=core.identity,
            description='Read-only: ASCII "GF", the core\'s number, the version of the port.',
        )
        self.status = CSRStatus(
            name="status",
            fields=[
                CSRField(str(flag.name).lower(), description=text)
                for flag, text in STATUS_MEANINGS.items()
            ],
            description="Read-only. The `status` operation clears the error flags.",
        )
        self.ev = EventManager()
        self.ev.done = EventSourcePulse(name="done", description="Background work has ended.")
        self.ev.finalize()

        flags = Signal(STATUS_BITS, name=f"{core.name}_flags")
        self.comb += [field.eq(flags[field.offset]) for field in self.status.fields.fields]
        self.nets = {"status": flags, "done": self.ev.done.trigger}
        for name, member in bus_signature(core.window).members.items():
            self.nets[f"bus.{name}"] = getattr(self.bus, name)[: Shape.cast(member.shape).width]


class _Cores(LiteXModule):
    """Writes the Verilog and the header once the SoC is complete and has a build folder."""

    def __init__(self, soc: Any) -> None:
        self.members: list[tuple[Placement, _Registers]] = []
        self.cpu_nets: dict[str, Signal] = {}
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
        for placement, registers in self.members:
            name = placement.core.name
            direct = _port_nets(name) if placement.cfu else {}
            dispatched |= {f"{name}.{path}": net for path, net in direct.items()}
            nets = registers.nets | {f"direct.{path}": net for path, net in direct.items()}
            peripheral = Peripheral(placement.core, direct=placement.cfu)
            self.specials += instantiate(soc.platform, folder, f"litegf_{name}", peripheral, nets)

        placements = [placement for placement, _ in self.members]
        if self.cpu_nets:
            dispatcher = Dispatcher({p.core.name: p.core.funct3 for p in placements if p.cfu})
            nets = dispatched | self.cpu_nets
            self.specials += instantiate(
                soc.platform, folder, "litegf_dispatcher", dispatcher, nets
            )
        generated = Path(soc.builder.generated_dir)
        generated.mkdir(parents=True, exist_ok=True)
        (generated / "litegf.h").write_text(c_header(placements))


def _port_nets(name: str) -> dict[str, Signal]:
    signature = PortSignature()
    return {
        ".".join(map(str, path)): Signal(
            len(Value.cast(value)), name="_".join([name, *map(str, path)])
        )
        for path, _, value in signature.flatten(signature.create())
    }
