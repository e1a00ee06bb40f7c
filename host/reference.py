"""Tables of operations, options and registers, made from the definitions.

`python -m litegf.host.reference docs` rewrites them between their markers in the manual.
"""

import re
import sys
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path

from amaranth import Value
from amaranth.lib import wiring

from litegf.gateware.core import Core
from litegf.gateware.fabric.adapters import axi_stream, wishbone
from litegf.gateware.fabric.port import (
    FUNCT7_BITS,
    IDENTIFY,
    STATUS,
    STATUS_MEANINGS,
    Operation,
)
from litegf.gateware.registry import CORES
from litegf.host.bench.files import read_tables
from litegf.host.bench.formats import markdown_rows
from litegf.host.bench.page import SAVED_FIGURES, headlines
from litegf.host.export import bench
from litegf.host.export.interfaces import Interface
from litegf.soc.options import flag


def operations(core: Core, *, standalone: bool = False) -> str:
    """A `standalone` table adds what the manual says once for all cores."""
    funct3 = core.funct3 if standalone else ()

    def row(operation: Operation) -> list[str]:
        group, funct7 = divmod(operation.code, 1 << FUNCT7_BITS)
        index = " + index" if operation.count > 1 else ""
        instruction = [f"{funct3[group]}, {funct7}{index}"] if funct3 else []
        operands = ", ".join("ab"[: operation.operands])
        code = f"{operation.code:#04x}{index}"
        return [f"`{operation.name}({operands})`", code, *instruction, operation.doc]

    heading = ["Operation", "Code", *(["funct3, funct7"] if funct3 else []), "Meaning"]
    common = (IDENTIFY, STATUS) if standalone else ()
    table = markdown_rows([heading, *map(row, (*core.operations, *common))])
    if not core.wait_bound:
        return table
    cycles = "1 cycle" if core.wait_bound == 1 else f"{core.wait_bound:,} cycles"
    return f"{table}\nThe port's longest wait is {cycles}.\n"


def options(core: Core) -> str:
    settings = core.settings()
    rows = [
        [f"`{flag(core, field.name)}`", f"`{settings[field.name]}`", field.metadata["doc"]]
        for field in fields(core)
    ]
    return markdown_rows([["Option", "Value", "Meaning"], *rows])


def streams(core: Core, *, exported: bool = False) -> str:
    rows = [
        [
            f"`{stream.name}`",
            stream.flow.name.lower(),
            ", ".join(f"`{name}` {width}" for name, width in stream.fields.items()),
            *([f"`{axi_stream.prefix(stream)}_t*`"] if exported else []),
            stream.doc,
        ]
        for stream in core.streams
    ]
    heading = ["Stream", "Direction", "Fields and bits", *(["Exported as"] if exported else [])]
    return markdown_rows([[*heading, "Carries"], *rows])


def registers(core: Core | None = None) -> str:
    start = f"the larger of {wishbone.PORT_SIZE:#x} and the window's size"
    if core and core.window:
        start = f"{wishbone.window_offset(core.window):#x}"
    rows = [
        ["Byte offset", "Access", "Meaning"],
        [f"{wishbone.OPERAND_B:#05x}", "write", "Operand b of the operations that follow"],
        [f"{wishbone.RESULT:#05x}", "read", "The last operation's response; waits for it"],
        [f"{wishbone.OPERATIONS:#05x} + 4 × code", "write", "Issues it, with the data as a"],
    ]
    if core is None or core.window:
        rows.append([f"From {start}", "read, write", "The window onto the operand memories"])
    return markdown_rows(rows)


def status() -> str:
    rows = [[f"{bit.value:#04x}", f"`{bit.name}`", text] for bit, text in STATUS_MEANINGS.items()]
    return markdown_rows([["Bit", "Flag", "Meaning"], *rows])


def datasheet(core: Core, module: str, component: wiring.Component, interface: Interface) -> str:
    ports = [["Port", "Direction", "Bits"]]
    is_axi = "aclk" in component.signature.members
    if not is_axi:
        ports += [["`clk`", "in", "1"], ["`rst`", "in", "1"]]
    reset = f"\nReset is synchronous and active {'low' if is_axi else 'high'}. "
    for path, member, value in component.signature.flatten(component):
        name = "__".join(map(str, path))
        ports.append([f"`{name}`", member.flow.name.lower(), str(len(Value.cast(value)))])
    constants = [
        [f"`{key}`", str(value)]
        for key, value in core.constants().items()
        if isinstance(value, int)
    ]
    tests = "\n".join(bench.commands(module).values())
    sections = {
        "Ports": markdown_rows(ports) + f"{reset}{interface.note}\n",
        **({"Streams": streams(core, exported=True) + _STREAM_NOTE} if core.streams else {}),
        **({"Registers": registers(core)} if interface.has_registers else {}),
        "Operations": operations(core, standalone=True),
        "Status": status(),
        "Built with": options(core),
        "Constants": markdown_rows([["Name", "Value"], *constants]),
        "Test": f"Either command prints `PASSED`, or fails.\n\n```sh\n{tests}\n```\n",
    }
    return "\n".join(
        [f"# {module}\n", *(f"## {title}\n\n{body}" for title, body in sections.items())]
    )


_STREAM_NOTE = (
    "\nThese are AXI4-Stream. `tdata` is `data`, padded to whole bytes. `tkeep` is `keep`, but all "
    "ones where that is 0. `tuser` holds the other fields in that order, from bit 0.\n"
)


def refreshed(page: Path) -> str:
    """The page with each generated table up to date. A core's page is named after the core."""
    tables: dict[str, Callable[[], str]] = {
        "operations": lambda: operations(CORES[page.stem]()),
        "options": lambda: options(CORES[page.stem]()),
        "streams": lambda: streams(CORES[page.stem]()),
        "registers": registers,
        "status": status,
        "headlines": lambda: headlines(read_tables(page.parent / SAVED_FIGURES)),
    }
    return re.sub(
        r"(?s)(<!-- (\w+) -->\n).*?(<!-- /\2 -->)",
        lambda block: f"{block[1]}\n{tables[block[2]]()}\n{block[3]}",
        page.read_text(encoding="utf-8"),
    )


if __name__ == "__main__":
    docs = Path(sys.argv[1])
    for page in (*docs.rglob("*.md"), *docs.parent.glob("README.md")):
        page.write_text(refreshed(page), encoding="utf-8")
