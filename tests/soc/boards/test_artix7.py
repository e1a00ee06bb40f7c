"""A miniature design through the real tools, which are fetched if need be."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

import pytest

from litegf.soc.boards import nextpnr
from litegf.soc.boards.artix7 import buffers, dsp, frames, hazards, pins, pll
from litegf.soc.boards.artix7.analysis import analyse
from litegf.soc.boards.artix7.delays import Check
from litegf.soc.boards.artix7.fasm import Fasm
from litegf.soc.boards.artix7.toolchain import FASM, OpenXc7
from litegf.soc.boards.board import XC7A35T
from litegf.soc.boards.contents import Contents
from litegf.soc.boards.netlist import Netlist, number
from litegf.soc.boards.synthesis import NETLIST, TOP, synthesize
from litegf.soc.boards.timing import Clocks, Routing
from litegf.soc.build.tools import BuildError
from tests.soc.boards.read_back import (
    assert_bitstream_holds_its_frames,
    assert_frames_are_upstreams,
)

SOURCE = Path(__file__).with_name("miniature.v")
CLOCKS = Clocks(60_000_000)
# J5 is alone in its tile, which has bits of another shape.
PINS = {"clk100": "E3", "serial_rx": "A9", "user_led0": "H5", "user_led1": "J5"}
DIRECTIONS = {port: "output" if "led" in port else "input" for port in PINS}
WORDS = random.Random(1).choices(range(1 << 32), k=1024)


def constraints(pins=PINS, standard="LVCMOS33"):
    lines = [
        f"set_property {setting} [get_ports {{{port}}}]\n"
        for port, pin in pins.items()
        for setting in (f"LOC {pin}", f"IOSTANDARD {standard}")
    ]
    return "".join(lines) + "create_clock -name clk100 -period 10.0 [get_ports clk100]\n"


def synthesised(*, stand_ins):
    files = Contents(WORDS, {"firmware.init": range(len(WORDS))}).files(stand_ins=stand_ins)
    return synthesize(XC7A35T, SOURCE.read_text(), [SOURCE], files, dsp=True) / NETLIST


@dataclass
class Built:
    tools: OpenXc7
    netlist: Netlist
    routing: Routing
    folder: Path

    def fasm(self):
        return Fasm.parse((self.folder / FASM).read_text())

    def delays(self):
        return self.tools.delays(self.routing.folder)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    tools, path = OpenXc7(XC7A35T), synthesised(stand_ins=True)
    netlist, folder = Netlist.read(path, TOP), tmp_path_factory.mktemp("miniature")
    contents, routing = Contents(WORDS, {}), tools.route(path, constraints(), CLOCKS, 1)
    netlist.fill(contents)
    tools.pack(routing.folder, folder, netlist, contents, CLOCKS)
    return Built(tools, netlist, routing, folder)


def test_synthesis_avoids_every_hazard_at_no_cost(built):
    hazards.check(built.netlist)
    area = built.netlist.area()
    assert (area.block_rams, area.dsps) == (2, 1)
    assert {"RAM32M", "RAM64M"} & {cell["type"] for cell in built.netlist.cells.values()}
    assert built.routing.timing.failure(CLOCKS) is None


def test_the_bitstream_reads_back_as_its_frames(built):
    assert_bitstream_holds_its_frames(built.tools, XC7A35T, built.folder)


def test_the_frames_are_upstreams(built):
    assert_frames_are_upstreams(built.tools, XC7A35T, built.folder)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("NOWHERE_X0Y0.IN_USE", "no tile NOWHERE_X0Y0"),
        ("BRAM_L_X6Y0.RAMB18_Y0.READ_WIDTH_A_3", "no RAMB18_Y0.READ_WIDTH_A_3 in a BRAM_L"),
        ("BRAM_L_X6Y0.RAMB18_Y0.ZINIT_A[18]", "no RAMB18_Y0.ZINIT_A.18."),
        ("BRAM_L_X6Y0.RAMB18_Y0.READ_WIDTH_A_2 BRAM_L_X6Y0.RAMB18_Y0.READ_WIDTH_A_4", "both sets"),
    ],
)
def test_the_assembler_drops_nothing_in_silence(built, lines, cause):
    with pytest.raises(BuildError, match=cause):
        frames.assemble(Fasm.parse(lines.replace(" ", "\n")), built.tools.tools.xray, XC7A35T.part)


def memories(netlist):
    """Each block RAM's rows of data and parity."""
    names = [*(f"INIT_{n:02X}" for n in range(64)), *(f"INITP_{n:02X}" for n in range(8))]
    cells = [cell for cell in netlist.cells.values() if cell["type"] == "RAMB18E1"]
    return names, sorted([number(cell, name) for name in names] for cell in cells)


@pytest.mark.long
def test_the_firmware_lands_where_yosys_would_have_put_it(built):
    names, direct = memories(Netlist.read(synthesised(stand_ins=False), TOP))
    fasm = built.fasm()
    sites = fasm.sites(r"RAMB18_Y\d", "IN_USE")
    assert sorted([fasm[f"{site}.{name}[255:0]"] for name in names] for site in sites) == direct
    assert memories(built.netlist)[1] == direct and any(direct[-1])


def test_a_memory_that_the_tools_lost_is_an_error(built):
    with pytest.raises(BuildError, match="32,768 bits of the firmware's memory aren't in"):
        built.netlist.fill(Contents(WORDS, {}))


def test_a_dsps_constants_are_tied_as_vivado_ties_them(built):
    fasm = built.fasm()
    (site,) = fasm.sites(r"DSP48\.DSP_\d", "ZIS_CLK_INVERTED")
    ties = {
        found[1]: found[2] for name in fasm if (found := re.search(r"_(\w+)\.DSP_(...)_", name))
    }
    for port, bit in dsp.TIED_PINS:
        assert [net for pin, net in ties.items() if pin.endswith(f"_{port}{bit}")] == ["GND"]
        assert fasm[f"{site}.ZIS_{port}_INVERTED[{bit}]"]
    dsp.settle(again := Fasm(fasm))
    assert again == fasm
    # A 1 is the pin left alone, with its inverter off.
    one = Fasm.parse(f"{site}.ZIS_CLK_INVERTED\n{site}.ZIS_OPMODE_INVERTED[6]")
    dsp.settle(one)
    assert [name.split(".")[2][:7] for name in one if "_OPMODE6" in name] == ["DSP_VCC"]


@pytest.mark.parametrize(
    ("multiplier", "lock", "loop"),
    [(8, 0xB5BE8FA401, 0x3B4), (16, 0xFFE71FA401, 0x3D4), (28, 0xFFD5EFA401, 0x304)],
)
def test_the_plls_tables_are_vivados(multiplier, lock, loop):
    assert pll.tables(multiplier) == {"LKTABLE[39:0]": lock, "TABLE[9:0]": loop}


def test_the_pll_gets_the_tables_of_its_multiplier_and_its_clock_is_checked(built):
    fasm = built.fasm()
    (site,) = fasm.sites("PLLE2_ADV", "IN_USE")
    assert (fasm[f"{site}.LKTABLE[39:0]"], fasm[f"{site}.TABLE[9:0]"]) == (0xCE7E8FA401, 0x3F4)
    for clocks in (Clocks(50_000_000), Clocks(60_000_000, 120_000_000)):
        with pytest.raises(BuildError, match="configured clocks of 60 MHz"):
            pll.settle(fasm, 100_000_000, clocks)


@pytest.mark.parametrize(
    ("text", "directions", "cause"),
    [
        (constraints({**PINS, "user_led0": "H6"}), DIRECTIONS, "H6 should be user_led0.*nothing"),
        (constraints({**PINS, "serial_rx": "H5"}), DIRECTIONS, "H5 should be serial_rx, an input"),
        (constraints(standard="LVCMOS18"), DIRECTIONS, "an input of LVCMOS18"),
        (constraints({**PINS, "serial_rx": "Z99"}), DIRECTIONS, "gives serial_rx no pin"),
        (constraints(), {"clk100": "input"}, "pins that no port uses"),
    ],
    ids=["pin", "direction", "standard", "package", "stray"],
)
def test_a_pin_that_differs_from_the_boards_fails(built, text, directions, cause):
    package = built.tools.tools.xray / XC7A35T.part / "package_pins.csv"
    with pytest.raises(BuildError, match=cause):
        pins.check(built.fasm(), text, directions, package)


def test_a_route_through_a_buffer_that_is_off_fails(built):
    fasm = built.fasm()
    with pytest.raises(BuildError, match=r"through HCLK_IOI3_X1Y26\.BUFR_Y0"):
        buffers.check(Fasm({**fasm, "HCLK_IOI3_X1Y26.BUFR_Y0.IN_USE": 1}))
    site = fasm.sites(r"BUFGCTRL\.\w+", "IN_USE")[0]
    del fasm[f"{site}.ZINV_S0"]
    with pytest.raises(BuildError, match=f"through {site}, which is off"):
        buffers.check(fasm)


def test_on_the_paths_that_nextpnr_times_the_analysis_agrees(built):
    theirs, delays = nextpnr.timing(built.routing.folder / nextpnr.LOG, CLOCKS), built.delays()
    (domain,) = analyse(delays).values()
    assert not domain.period_ns and len(domain.early) >= theirs.hold_violations
    delays.measure(list(delays.checks))
    delays.checks = {pin: check._replace(added=True) for pin, check in delays.checks.items()}
    (domain,) = analyse(delays).values()
    assert 0.999 < domain.period_ns * theirs.mhz / 1000 < 1.03


def test_the_path_through_the_dsp_sets_the_clock(built):
    theirs = nextpnr.timing(built.routing.folder / nextpnr.LOG, CLOCKS)
    assert re.search(r"\$mul.*/P\d+\n", built.routing.timing.log.read_text())
    # DS181 gives 3.85 ns from A to P, and a block RAM takes 2.46 before it.
    assert built.routing.timing.mhz < min(theirs.mhz, 1000 / (3.8 + 2.4))


def test_hold_times_follow_the_write_mode_and_a_real_miss_counts(built):
    delays = built.delays()
    delays.complete(built.netlist, built.tools.tools.xray)
    data = [pin for pin in delays.checks if re.search(r"^wide.*/DIADI\d$", pin)]
    assert data and {round(delays.checks[pin].hold) for pin in data} == {405}
    delays.checks[data[0]] = Check(delays.checks[data[0]].clock, 0, 9000)
    (domain,) = analyse(delays).values()
    assert [line.split()[-1] for line in domain.early] == data[:1]

    modes = {"WRITE_MODE_A": "WRITE_FIRST", "WRITE_MODE_B": "WRITE_FIRST"}
    cells = {
        n: {**c, "parameters": c["parameters"] | modes} for n, c in built.netlist.cells.items()
    }
    delays = built.delays()
    delays.complete(Netlist(cells), built.tools.tools.xray)
    assert {round(delays.checks[pin].hold) for pin in data} == {667}
