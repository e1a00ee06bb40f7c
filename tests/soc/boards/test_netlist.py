import random

import pytest

from litegf.soc.boards.artix7 import fan_out, hazards, twin_inputs
from litegf.soc.boards.netlist import Netlist
from litegf.soc.build import yosys
from litegf.soc.build.tools import BuildError
from litegf.soc.resources import Resources
from tests.soc.boards.cells import cell


def dsp(inmode="00000", **parameters):
    pins = {"INMODE": list(inmode), "ALUMODE": list("0000"), "OPMODE": list("1010000")}
    return {**cell("DSP48E1", **parameters), "connections": pins}


@pytest.mark.parametrize(
    ("hazard", "message"),
    [
        (cell("$scopeinfo"), "no engine is known to place"),
        (cell("LUT3", [4, 5, 4]), "one net on two inputs"),
        (cell("LDCE"), "no engine is known to place"),
        (cell("MMCME2_ADV"), "may never lock"),
        (cell("SRL16E"), "shift register"),
        *((cell(f"RAM{shape}"), "may abort") for shape in ("64X1S", "64X1D", "128X1D", "256X1S")),
        (cell("RAMB36E1"), "use RAMB18E1"),
        (cell("RAMB18E1", SRVAL_B="10"), "resets to a value that is lost"),
        (cell("RAMB18E1", DOA_REG="1"), "output register"),
        (cell("RAM32M", INIT_A="0000", INIT_B="0100"), "initial contents"),
        (dsp(["0", 77, "0", "0", "0"]), "signal on INMODE.1."),
        (dsp(BREG="10", BCASCREG="01"), "cascade"),
    ],
)
def test_refuses_what_nextpnr_mishandles(hazard, message):
    with pytest.raises(BuildError, match=f"{message}.*such as culprit"):
        hazards.check(Netlist({"fine": cell("LUT2"), "culprit": hazard}))


def test_a_lut_that_takes_a_net_twice_becomes_a_smaller_one():
    lut = cell("LUT3", INIT="11001010")  # I2 ? I1 : I0
    lut["connections"] = {"I0": [7], "I1": [8], "I2": [7], "O": [9]}
    netlist = Netlist({"lut": lut})
    twin_inputs.merge(netlist)
    assert (lut["type"], lut["parameters"]["INIT"]) == ("LUT2", "1000")
    assert lut["connections"] == {"I0": [7], "I1": [8], "O": [9]}
    hazards.check(netlist)


def test_a_wide_net_is_shared_among_copies_of_its_driver_by_neighbouring_bits():
    count = 3 * fan_out.MOST_LOADS
    bits = random.Random(1).sample(range(10, 10 + count), count)
    cells = {"driver": cell("LUT1", [2], [3], INIT="01"), "buffer": cell("BUFG", [4], [5])}
    cells |= {f"load{bit}": cell("CARRY4", [3, 5], [bit]) for bit in bits}
    nets = {"register": {"bits": sorted(bits)}}
    fan_out.share_loads(Netlist(cells, {"netnames": nets}))

    drivers = [each for each in cells.values() if each["type"] == "LUT1"]
    assert all(d["connections"]["I"] == [2] and d["parameters"] == {"INIT": "01"} for d in drivers)
    wanted = [[*d["connections"]["O"], 5] for d in drivers for _ in range(fan_out.MOST_LOADS)]
    assert [cells[f"load{bit}"]["connections"]["I"] for bit in sorted(bits)] == wanted
    assert len({net for net, _ in wanted}) == 3


def test_accepts_plain_memories():
    cells = [cell("RAMB18E1", INIT_00="0101"), cell("RAM32M", INIT_A="00xx"), dsp(AREG="1")]
    netlist = Netlist(dict(enumerate(cells)))
    hazards.check(netlist)
    assert netlist.area() == Resources(luts=4, block_rams=0.5, dsps=1)


def test_an_edit_of_yosyss_library_that_finds_nothing_is_an_error(monkeypatch):
    monkeypatch.setitem(yosys._MEMORY_EDITS, "brams_xc4v.txt", {"cost 1;": "cost 2;"})
    with pytest.raises(BuildError, match=r"has no 'cost 1;' in its brams_xc4v\.txt"):
        yosys.recipe("artix7", ["top.v"], "top")


def test_shares_logic_among_the_cores():
    netlist = Netlist(
        {
            "cpu": cell("FDRE", [8], [1], src="VexRiscv.v:1.1-2.2"),
            "fans out to both": cell("LUT1", [1], [2]),
            "feeds a": cell("LUT2", [2, 3], [4]),
            "a": cell("FDRE", [4], [3], src="litegf.v:9.1-9.9|litegf_a.v:1.1-2.2"),
            "litegf_b_0.memory.0.0": cell("RAM32M", [2], [5]),
            "fed by b": cell("LUT1", [5], [6]),
            "fed by b too": cell("LUT1", [6], [7]),
            "litegf_b_0.misleading": cell("LUT2", [3, 7], [8]),
        }
    )
    assert netlist.area_by_core("ab") == {"a": Resources(1, 1), "b": Resources(6)}
