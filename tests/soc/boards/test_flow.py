"""A build's steps and its failures, with a stand-in for Vivado."""

import json
import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from litegf.soc.boards import flow
from litegf.soc.boards.timing import Clocks, Routing, Timing
from litegf.soc.build.tools import PlacementError
from tests.soc.boards.cells import cell

FOLDER = Path("build/arty-a7-35t")
BITSTREAM = FOLDER / "gateware/litegf.bit"
OPEN = "--toolchain openxc7 --synth-only"


def leftovers():
    return [*FOLDER.glob("gateware/*.bi[tn]"), *FOLDER.glob("build.json")]


def test_a_build_leaves_its_bitstream_record_and_map(build):
    assert build("--csr-csv map.csv")[0] == 0
    assert BITSTREAM.exists() and "leds_outcome" in Path("map.csv").read_text()
    record = json.loads((FOLDER / "build.json").read_text())
    assert record["tools"][0].startswith("Vivado") and record["firmware"] == "0000c0de"


@pytest.mark.parametrize(
    ("then", "message"),
    [("echo no licence; exit 1", "no licence"), ("rm litegf.bit", "wrote no bitstream")],
)
def test_failed_tool_leaves_nothing_to_load(build, stand_ins, then, message):
    assert build()[0] == 0
    stand_ins.loader()
    stand_ins.vivado(then=then)
    status, output = build("--load --no-dsp")
    assert status == 2 and message in output
    assert not leftovers() and not stand_ins.calls("openFPGALoader")


def test_refused_option_leaves_nothing_to_load(build):
    build()
    assert build("--modmul-digit 0")[0] == 2
    assert not leftovers()


def test_too_large_a_design_is_refused_after_synthesis(build, cells):
    cells.update({f"ram{n}": cell("RAMB36E1") for n in range(51)})
    assert "needs 51 block RAMs and xc7a35tcsg324-1 has 50: lower --code-kib" in build(OPEN)[1]


def test_hazard_stops_the_open_tools_alone(build, cells):
    cells["deep"] = cell("RAM64X1S")
    assert "RAM64X1S, which the packer may abort on" in build(OPEN)[1]
    assert build("--synth-only")[0] == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "missing vivado"),
        ("--toolchain trellis", "use openxc7"),
        ("--load", "install openfpgaloader"),
    ],
)
def test_missing_tool_stops_the_build_at_once(build, stand_ins, options, message):
    (stand_ins.bin / "vivado").unlink()
    status, output = build(options)
    assert status == 2 and message in output
    assert not FOLDER.exists()


def test_synthesis_fetches_no_router(build):
    status, output = build(OPEN)
    assert status == 0 and "not routed" in output and "nextpnr" not in output
    assert not BITSTREAM.exists()


def test_builds_again_only_after_a_change(build, stand_ins):
    steps = [
        "--synth-only",
        "",
        "",
        "--synth-only",
        "--no-dsp",
        "--no-dsp --sys-clk-freq 40e6 --core-clk-freq 40e6",
    ]
    runs = []
    for options in steps:
        assert build(options)[0] == 0
        runs.append(len(stand_ins.calls("vivado")))
    assert runs == [0, 1, 1, 1, 2, 3]


@pytest.mark.parametrize(
    ("options", "mhz", "tried", "outcome"),
    [
        ("", {1: 50}, [1], "50.0 MHz routed"),
        ("", {1: 49, 2: 51}, [1, 2], "Trying --nextpnr-seed 2"),
        ("", {1: 49, 2: 40, 3: 51}, [1, 2, 3], "51.0 MHz routed"),
        ("", {1: 49, 2: 0, 3: 48}, [1, 2, 3], "reaches 49.0 MHz"),
        ("", {1: 44}, [1], "reaches 44.0 MHz"),
        ("--nextpnr-seed 1", {1: 49}, [1], "reaches 49.0 MHz"),
        ("--nextpnr-seed 0", {0: 52}, [0], "52.0 MHz routed"),
    ],
)
def test_a_near_miss_gets_other_seeds_unless_one_is_named(
    build, monkeypatch, tmp_path, options, mhz, tried, outcome
):
    seeds, packed = [], []

    def route(netlist, constraints, clocks, seed):
        seeds.append(seed)
        if not mhz[seed]:
            raise PlacementError("the router is stuck")
        (folder := tmp_path / f"seed{seed}").mkdir()
        (log := folder / "nextpnr.log").touch()
        return Routing(folder, Timing(mhz=mhz[seed], met=True, log=log))

    def pack(routed, folder, *_):
        packed.append(routed.name)
        (folder / BITSTREAM.name).write_text("bits")

    router = SimpleNamespace(version="router", constraints="xdc", route=route, pack=pack)
    monkeypatch.setattr(flow, "find_toolchain", lambda *_: router)
    status, output = build(f"--toolchain openxc7 {options}")
    assert seeds == tried and outcome in output
    meets = mhz[tried[-1]] >= 50
    assert (status, packed) == ((0, [f"seed{tried[-1]}"]) if meets else (2, []))


@pytest.mark.parametrize(("crossing_ns", "narrow"), [(6, False), (6.5, True), (20, False)])
def test_a_path_between_the_clocks_can_miss_narrowly_too(crossing_ns, narrow):
    timing = Timing(mhz=90, core_mhz=170, crossing_ns=crossing_ns, met=True, log=Path())
    assert timing.misses_narrowly(Clocks(80_000_000, 160_000_000)) == narrow


def test_vivado(build, stand_ins):
    stand_ins.vivado(slack=4)
    status, output = build()
    assert status == 0
    assert stand_ins.calls("vivado") == ["-mode batch -source litegf.tcl"]
    assert re.search(r"modmul +600 +700 +0.5 +0\n.*\ntotal +3,100 +2,200 +10.5 +4\n", output)
    assert "62.5 MHz routed" in output

    stand_ins.vivado(slack=-5)
    assert "reaches 40.0 MHz" in build("--no-dsp")[1]
    assert not leftovers()


def test_vivados_clock_is_that_of_paths_with_a_whole_cycle(build, stand_ins):
    synchroniser, heartbeat = ("Setup", 2, 1.1), ("Setup", 10, 3)
    paths = [heartbeat, synchroniser, ("Setup", 20, 7.5), ("Setup", 20, 9), ("Hold", 0, 0.1)]
    stand_ins.vivado(slack=1.1, paths=paths)
    assert "80.0 MHz routed" in build()[1]
    stand_ins.vivado(slack=1.1, paths=[*paths, ("Hold", 0, -0.1)])
    assert "hold violations remain (1)" in build("--no-dsp")[1]
