"""A flattened netlist from yosys: its area, each core's share, and its memories' contents."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from litegf.soc.boards.contents import Contents, bits_of, values_of
from litegf.soc.resources import Resources

_LOGIC = re.compile(r"LUT\d|INV|MUXF\d|CARRY4|CCU2C|PFUMX|L6MUX21")
# A core's Verilog file, or its instance at the start of a memory's name.
_CORE = re.compile(r"\blitegf_(\w+)(?:\.v:|_0\.)")
_NO_CORE = ""
_RAM_PORTS = ("READ_WIDTH_A", "READ_WIDTH_B", "WRITE_WIDTH_A", "WRITE_WIDTH_B")
# The parameters that hold a RAMB18's data and its parity, and an ECP5's block RAM.
_XILINX_ROWS = ([f"INIT_{n:02X}" for n in range(64)], [f"INITP_{n:02X}" for n in range(8)])
_ECP5_ROWS = [f"INITVAL_{n:02X}" for n in range(64)]


def number(cell: dict[str, Any], parameter: str) -> int:
    return int(cell["parameters"].get(parameter, "0").replace("x", "0"), 2)


@dataclass(frozen=True)
class Netlist:
    cells: dict[str, Any]  # by name, as in yosys's JSON
    module: dict[str, Any] = field(default_factory=dict)  # holds those, the ports and the nets
    document: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path, top: str) -> "Netlist":
        document = json.loads(path.read_text())
        return cls(document["modules"][top]["cells"], document["modules"][top], document)

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(self.document))

    def fill(self, contents: Contents) -> None:
        """Puts the firmware in place of its stand-in."""
        for cell in self.cells.values():
            parameters = cell["parameters"]
            for names in _XILINX_ROWS if cell["type"] == "RAMB18E1" else ():
                old = [number(cell, name) for name in names]
                if (new := contents.replace_rows(old, 256)) != old:
                    parameters |= {n: f"{row:0256b}" for n, row in zip(names, new, strict=True)}
            if cell["type"] in ("DP16KD", "PDPW16KD"):
                # Each 20 bits hold two words of nine.
                rows = bits_of([number(cell, name) for name in _ECP5_ROWS], 320)
                words = rows.reshape(-1, 20)[:, :18].reshape(-1, 9)
                contents.replace_nine_bit_words(words)
                rows.reshape(-1, 20)[:, :18] = words.reshape(-1, 18)
                pairs = zip(_ECP5_ROWS, values_of(rows), strict=True)
                parameters |= {name: f"{row:0320b}" for name, row in pairs}
        contents.check_all_replaced("the netlist")

    def ram_shapes(self) -> dict[str, int]:
        """How many Xilinx block RAMs there are of each mode and set of port widths."""
        shapes: Counter[str] = Counter()
        for cell in self.cells.values():
            if cell["type"].startswith("RAMB"):
                widths = sorted({number(cell, port) for port in _RAM_PORTS} - {0})
                mode = cell["parameters"].get("RAM_MODE", "TDP")
                shapes[f"{cell['type']} {mode} x{'/'.join(map(str, widths))}"] += 1
        return dict(sorted(shapes.items()))

    def driver(self, net: str) -> str:
        (bit,) = self.module["netnames"][net]["bits"]
        return next(name for name in self.cells if bit in self._bits(name, "output"))

    def area(self, names: Iterable[str] | None = None) -> Resources:
        chosen = self.cells if names is None else names
        return Resources.of(Counter(self.cells[name]["type"] for name in chosen))

    def area_by_core(self, cores: Iterable[str]) -> dict[str, Resources]:
        """Each core with its bus adapter.

        Flattening lets yosys optimise across the cores' edges, but then only registers, memories
        and DSPs tell where they came from. Logic counts for a core if that core alone feeds it,
        or else if it feeds that core alone.
        """
        drivers = {bit: name for name in self.cells for bit in self._bits(name, "output")}
        sources, sinks = {}, defaultdict(set)
        for name in self.cells:
            sources[name] = {drivers[bit] for bit in self._bits(name, "input") if bit in drivers}
            for source in sources[name]:
                sinks[source].add(name)

        logic = {n: sources[n] for n, cell in self.cells.items() if _LOGIC.fullmatch(cell["type"])}
        order = [name for name in TopologicalSorter(logic).static_order() if name in logic]
        owners = {name: self._origin(name) for name in self.cells if name not in logic}
        for names, neighbours in ((order, sources), (order[::-1], sinks)):
            for name in names:
                around = {owners[neighbour] for neighbour in neighbours[name]}
                owners[name] = owners.get(name) or (around.pop() if len(around) == 1 else _NO_CORE)
        return {core: self.area(n for n in owners if owners[n] == core) for core in cores}

    def _bits(self, name: str, direction: str) -> list[int]:
        cell = self.cells[name]
        ports = [port for port, way in cell["port_directions"].items() if way == direction]
        return [bit for port in ports for bit in cell["connections"][port]]

    def _origin(self, name: str) -> str:
        cell = self.cells[name]
        # yosys names other cells after any net that they touch.
        is_memory = re.search("RAM|16KD|DPR", cell["type"])
        found = _CORE.search(name if is_memory else cell["attributes"].get("src", ""))
        return found[1] if found else _NO_CORE
