"""An Amaranth component inside a Migen design."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from amaranth import Shape
from amaranth.lib import wiring
from litex.soc.interconnect import wishbone
from migen import Cat, ClockSignal, Instance, ResetSignal

from litegf.gateware.fabric.in_step import FAST, TwoClocks
from litegf.gateware.fabric.port import WORD_BITS
from litegf.gateware.fabric.stream import Stream
from litegf.gateware.verilog import to_verilog


def instantiate(
    platform: Any,
    folder: Path,
    name: str,
    component: wiring.Component,
    nets: Mapping[str, Any],
    domain: str = "sys",
    *,
    idles: bool = True,
    fast: str | None = None,
) -> Instance:
    """Writes the component's Verilog into `folder`, and wires it into the clock domain.

    `nets` gives a Migen signal for every port, by its dotted path. Unless it never `idles`, a
    simulator's platform may write the Verilog in a way of its own. `fast` is the domain for the
    component's second clock, if it has one.
    """
    source = folder / f"{name}.v"
    folder.mkdir(parents=True, exist_ok=True)
    convert = getattr(platform, "litegf_converter", to_verilog) if idles else to_verilog
    text = to_verilog(TwoClocks(component), name) if fast else convert(component, name)
    source.write_text(text)
    platform.add_source(str(source))

    ports = {"i_clk": ClockSignal(domain), "i_rst": ResetSignal(domain)}
    if fast:
        ports |= {f"i_{FAST}_clk": ClockSignal(fast), f"i_{FAST}_rst": ResetSignal(fast)}
    for path, member, _ in component.signature.flatten(component):
        names = [str(step) for step in path]
        direction = "i" if member.flow == wiring.In else "o"
        ports[f"{direction}_{'__'.join(names)}"] = nets[".".join(names)]
    return Instance(name, name=f"{name}_0", **ports)


def word_bus() -> wishbone.Interface:
    return wishbone.Interface(data_width=WORD_BITS, address_width=32, addressing="word")


def bus_nets(port: str, signature: wiring.Signature, bus: wishbone.Interface) -> dict[str, Any]:
    return {
        f"{port}.{name}": getattr(bus, name)[: Shape.cast(member.shape).width]
        for name, member in signature.members.items()
    }


def stream_nets(stream: Stream, endpoint: Any) -> dict[str, Any]:
    payload = [getattr(endpoint, field) for field in (*stream.fields, "first", "last")]
    return {
        f"{stream.name}.valid": endpoint.valid,
        f"{stream.name}.ready": endpoint.ready,
        f"{stream.name}.payload": Cat(payload),
    }
