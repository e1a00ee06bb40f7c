"""Writes the files of an export."""

from collections.abc import Sequence
from pathlib import Path

from amaranth import ClockDomain, Module, Signal, Value
from amaranth.lib import wiring

from litegf.gateware.core import Core
from litegf.gateware.fabric.adapters.axi_stream import WithAxiStreams
from litegf.gateware.fabric.adapters.cfu import FUNCT3_BITS, Dispatcher
from litegf.gateware.fabric.port import FUNCT7_BITS
from litegf.gateware.header import Placement, c_headers
from litegf.gateware.verilog import to_verilog
from litegf.host import reference
from litegf.host.export import bench
from litegf.host.export.interfaces import INTERFACES, handshakes
from litegf.soc.build.outputs import OutputFolder
from litegf.soc.firmware import SOURCES

# Amaranth relies on Verilog's rules for widths and for the order of cases, and declares a signal
# of no bits as [-1:0].
_WAIVERS = (
    "WIDTH",
    "CASEINCOMPLETE",
    "CASEOVERLAP",
    "UNOPTFLAT",
    "UNSIGNED",
    "CMPCONST",
    "LITENDIAN",
)
_MAKEFILE = (
    "# make BUILD_DIR=<LiteX's output folder> builds shell.bin.\n"
    "export C_INCLUDE_PATH := $(CURDIR)\n"
    "include "
)
_CFU_PAYLOAD = (
    "{cmd_payload_function_id, cmd_payload_inputs_0, cmd_payload_inputs_1} = {code, a, b}"
)
_HEADERS = ("drivers/port.h", "drivers/errors.h", "support/linkage.h")


def export_core(core: Core, folder: Path, interface: str = "wishbone") -> str:
    """Returns the module's name, as `export_cfu` does."""
    name, way = f"litegf_{core.name}", INTERFACES[interface]
    component = way.create(core)
    if core.streams or way.is_axi:
        component = WithAxiStreams(component, core.streams)
    source = to_verilog(component, name)
    others = {
        f"{name}.md": reference.datasheet(core, name, component, way),
        f"{name}_tb.v": bench.source(name, source, way.tasks(core.window), [core]),
    }
    _write(folder, name, source, [Placement(core, base=f"{name.upper()}_ADDRESS")], others)
    return name


def export_cfu(cores: Sequence[Core], folder: Path) -> str:
    """The module `Cfu` that LiteX's `--cpu-cfu` takes, and a Makefile for the shell."""
    m = Module()
    m.domains.sync = sync = ClockDomain("sync")
    m.submodules.dispatcher = dispatcher = Dispatcher({core.name: core.funct3 for core in cores})
    for core in cores:
        m.submodules[core.name] = unit = core.create()
        wiring.connect(m, getattr(dispatcher, core.name), unit.port)

    # LiteX drives `reset`, where Amaranth would name the port `rst`.
    reset = Signal(name="reset")
    m.d.comb += sync.rst.eq(reset)
    cpu = dispatcher.cpu
    ports = {name: (Value.cast(getattr(cpu, name)), None) for name in cpu.signature.members}
    ports |= {"clk": (sync.clk, None), "reset": (reset, None)}
    source = to_verilog(m, "Cfu", ports=ports)
    makefile = f"{_MAKEFILE}{SOURCES}/Makefile\n"
    placements = [Placement(core, cfu=True) for core in cores]
    tasks = handshakes("cmd_", _CFU_PAYLOAD, "rsp_", "payload_outputs_0")
    test = bench.source("Cfu", source, tasks, cores, _function_id)
    _write(folder, "Cfu", source, placements, {"Makefile": makefile, "Cfu_tb.v": test})
    return "Cfu"


def _function_id(core: Core, code: int) -> int:
    group, funct7 = divmod(code, 1 << FUNCT7_BITS)
    return funct7 << FUNCT3_BITS | core.funct3[group]


def _write(
    folder: Path, name: str, source: str, placements: list[Placement], others: dict[str, str]
) -> None:
    waivers = "".join(f"/* verilator lint_off {warning} */\n" for warning in _WAIVERS)
    files = {
        f"{name}.v": f"/* verilator lint_save */\n{waivers}{source}/* verilator lint_restore */\n",
        **{f"generated/{file}": text for file, text in c_headers(placements).items()},
        **{header: (SOURCES / header).read_text(encoding="utf-8") for header in _HEADERS},
        **others,
    }
    with OutputFolder(folder).staged() as scratch:
        for path, text in files.items():
            (scratch / path).parent.mkdir(exist_ok=True)
            (scratch / path).write_text(text, encoding="utf-8")
