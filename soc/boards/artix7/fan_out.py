"""Copies the drivers of the widest nets. nextpnr copies none, and its route to a thousand loads
takes 5 ns, where one to a hundred takes 2."""

import re
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from itertools import count, groupby, pairwise
from typing import Any, NamedTuple

from litegf.soc.boards.netlist import Netlist

MOST_LOADS = 96
_OUTPUTS = {**{f"LUT{n}": "O" for n in range(1, 7)}, "INV": "O", "FDRE": "Q", "FDSE": "Q"}
_MODULE = re.compile(r"litegf_\w+?_0\.")


class _Load(NamedTuple):
    module: str  # of those that were mapped apart; each has copies of its own
    cell: dict[str, Any]
    port: str
    bit: int


def share_loads(netlist: Netlist) -> None:
    """Afterwards no LUT or plain flip-flop has more than MOST_LOADS."""
    nets = netlist.module["netnames"]
    names = {
        bit: (_in_natural_order(name), index)
        for name, net in sorted(nets.items(), key=lambda item: "$" not in item[0])
        for index, bit in enumerate(net["bits"])
    }
    fresh = count(max(bit for bit in names if isinstance(bit, int)) + 1)

    def place(load: _Load) -> Any:
        """Cells that drive neighbouring bits of one register tend to be placed together."""
        outputs = (port for port, way in load.cell["port_directions"].items() if way == "output")
        driven = (bit for port in outputs for bit in load.cell["connections"].get(port, ()))
        return load.module, names.get(next(driven, None), ([], 0))

    # A copy is one more load on each of its driver's inputs.
    while crowded := _crowded(netlist):
        for name, loads in crowded.items():
            for share in list(_shares(sorted(loads, key=place)))[1:]:
                bit, copy = next(fresh), deepcopy(netlist.cells[name])
                copy["connections"][_OUTPUTS[copy["type"]]] = [bit]
                netlist.cells[f"{name}$copy{bit}"] = copy
                nets[f"$copy{bit}"] = {"hide_name": 1, "bits": [bit], "attributes": {}}
                for load in share:
                    load.cell["connections"][load.port][load.bit] = bit


def _shares(loads: list[_Load]) -> Iterator[list[_Load]]:
    for _, group in groupby(loads, key=lambda load: load.module):
        found = list(group)
        parts = -(-len(found) // MOST_LOADS)
        ends = [n * len(found) // parts for n in range(parts + 1)]
        yield from (found[start:end] for start, end in pairwise(ends))


def _crowded(netlist: Netlist) -> dict[str, list[_Load]]:
    """By the driver's name."""
    loads: dict[int, list[_Load]] = defaultdict(list)
    for name, cell in netlist.cells.items():
        module = "".join(_MODULE.findall(name)[:1])
        for port, bits in cell["connections"].items():
            if cell["port_directions"][port] == "input":
                for index, bit in enumerate(bits):
                    loads[bit].append(_Load(module, cell, port, index))
    driven = (
        (name, loads[cell["connections"][_OUTPUTS[cell["type"]]][0]])
        for name, cell in netlist.cells.items()
        if cell["type"] in _OUTPUTS
    )
    return {name: found for name, found in driven if len(found) > MOST_LOADS}


def _in_natural_order(name: str) -> list[str]:
    return [part.zfill(9) if part.isdigit() else part for part in re.split(r"(\d+)", name)]
