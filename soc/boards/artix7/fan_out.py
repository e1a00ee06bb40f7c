"""Copies the drivers of the widest nets. nextpnr copies none, and its route to a thousand loads
takes 5 ns, where one to a hundred takes 2."""

import re
from collections import defaultdict
from copy import deepcopy
from itertools import count
from typing import Any

from litegf.soc.boards.netlist import Netlist

MOST_LOADS = 96
_OUTPUTS = {**{f"LUT{n}": "O" for n in range(1, 7)}, "INV": "O", "FDRE": "Q", "FDSE": "Q"}

_Load = tuple[dict[str, Any], str, int]  # a cell, its port, and the bit of that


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
        cell = load[0]
        outputs = (port for port, way in cell["port_directions"].items() if way == "output")
        driven = (bit for port in outputs for bit in cell["connections"].get(port, ()))
        return names.get(next(driven, None), ([], 0))

    # A copy is one more load on each of its driver's inputs.
    while crowded := _crowded(netlist):
        for name, loads in crowded.items():
            loads.sort(key=place)
            driver, parts = netlist.cells[name], -(-len(loads) // MOST_LOADS)
            for part in range(1, parts):
                bit, copy = next(fresh), deepcopy(driver)
                copy["connections"][_OUTPUTS[driver["type"]]] = [bit]
                netlist.cells[f"{name}$copy{bit}"] = copy
                nets[f"$copy{bit}"] = {"hide_name": 1, "bits": [bit], "attributes": {}}
                share = loads[part * len(loads) // parts : (part + 1) * len(loads) // parts]
                for cell, port, index in share:
                    cell["connections"][port][index] = bit


def _crowded(netlist: Netlist) -> dict[str, list[_Load]]:
    """By the driver's name."""
    loads: dict[int, list[_Load]] = defaultdict(list)
    for cell in netlist.cells.values():
        for port, bits in cell["connections"].items():
            if cell["port_directions"][port] == "input":
                for index, bit in enumerate(bits):
                    loads[bit].append((cell, port, index))
    driven = (
        (name, loads[cell["connections"][_OUTPUTS[cell["type"]]][0]])
        for name, cell in netlist.cells.items()
        if cell["type"] in _OUTPUTS
    )
    return {name: found for name, found in driven if len(found) > MOST_LOADS}


def _in_natural_order(name: str) -> list[str]:
    return [part.zfill(9) if part.isdigit() else part for part in re.split(r"(\d+)", name)]
