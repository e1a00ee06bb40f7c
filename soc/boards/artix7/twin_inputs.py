"""Makes each LUT take a net once, as nextpnr needs. Modules that were mapped apart may have one
net on two ports."""

import re

from litegf.soc.boards.netlist import Netlist, number


def merge(netlist: Netlist) -> None:
    for cell in netlist.cells.values():
        if not re.fullmatch(r"LUT\d", cell["type"]):
            continue
        nets = [cell["connections"][f"I{n}"][0] for n in range(int(cell["type"][-1]))]
        if len(kept := list(dict.fromkeys(nets))) == len(nets):
            continue
        rows = (
            sum((row >> kept.index(net) & 1) << n for n, net in enumerate(nets))
            for row in reversed(range(1 << len(kept)))
        )
        table = "".join(str(number(cell, "INIT") >> row & 1) for row in rows)
        inputs = {f"I{n}": [net] for n, net in enumerate(kept)}
        cell["type"], cell["parameters"]["INIT"] = f"LUT{len(kept)}", table
        cell["connections"] = {**inputs, "O": cell["connections"]["O"]}
        cell["port_directions"] = {**dict.fromkeys(inputs, "input"), "O": "output"}
