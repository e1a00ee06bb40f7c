"""`--core-clk-freq`: who gets it, and that every flow constrains and checks both clocks."""

import argparse
import re
from dataclasses import replace

import pytest

from litegf.gateware.polymul import Polymul
from litegf.soc.options import add_preset_options
from litegf.targets.boards import BOARDS
from tests.soc.boards.test_presets import SMALLEST, elaborate

TWO_CLOCKS = "--cores polymul --core-clk-freq 100e6"


def chosen(board, flags):
    parser = argparse.ArgumentParser()
    parser.add_argument("--preset")
    add_preset_options(parser)
    return BOARDS[board].chosen_preset(parser.parse_args(flags.split()))


@pytest.mark.parametrize(
    ("board", "flags", "cpu", "core"),
    [
        ("arty-a7-35t", "", 80, 160),
        ("arty-a7-100t", "", 75, 150),
        ("arty-a7-100t", "--preset secure", 80, 160),
        ("arty-a7-35t", "--preset link", 80, 160),
        ("arty-a7-35t", "--sys-clk-freq 60e6", 60, 120),
        ("arty-a7-35t", "--sys-clk-freq 50e6", 50, 150),
        ("arty-a7-35t", "--sys-clk-freq 90e6", 90, None),
        ("arty-a7-35t", "--core-clk-freq 100e6", 50, 100),
        ("arty-a7-35t", "--core-clk-freq 150e6", 75, 150),
        ("arty-a7-35t", "--core-clk-freq 80e6", 80, None),
        ("arty-a7-35t", "--sys-clk-freq 100e6 --core-clk-freq 200e6", 100, 200),
        ("arty-a7-35t", "--cores simd", 80, None),
        ("ulx3s", "", 50, 100),
        ("ulx3s", "--sys-clk-freq 25e6", 25, 100),
        ("ulx3s", "--core-clk-freq 150e6", 50, 150),
        ("ulx3s", "--core-clk-freq 50e6", 50, None),
        ("ulx3s", "--sys-clk-freq 60e6", 60, None),
        ("ulx3s", "--preset full", 50, None),
    ],
)
def test_a_clock_that_is_not_given_follows_the_other(board, flags, cpu, core):
    preset = chosen(board, flags)
    assert (preset.sys_clk_freq, preset.second_clock) == (cpu * 10**6, core and core * 10**6)


def test_the_dma_goes_with_the_streams_and_simd_stays_with_the_cpu():
    assert chosen("arty-a7-35t", "--cores polymul,simd").in_second_clock == ["polymul", "dma"]
    assert chosen("arty-a7-35t", "--cores modmul,simd").in_second_clock == ["modmul"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--sys-clk-freq 50e6 --core-clk-freq 75e6", "whole multiple .* such as 50e6 or 100e6"),
        ("--sys-clk-freq 50e6 --core-clk-freq 25e6", "whole multiple"),
        ("--core-clk-freq 450e6", "outside 1 to 400 MHz"),
        ("--core-clk-freq 0", "outside 1 to 400 MHz"),
        ("--sys-clk-freq 0", "outside 1 to 400 MHz"),
        ("--core-clk-freq 100e6 --cores simd", "is of no use to simd"),
    ],
)
def test_refusals(flags, cause):
    with pytest.raises(ValueError, match=cause):
        chosen("ulx3s", flags)


@pytest.mark.long_except("ulx3s")
@pytest.mark.parametrize("board", ["arty-a7-35t", "ulx3s"])
def test_one_pll_makes_both_clocks(board, tmp_path):
    cores = (Polymul(max_bits=64, levels="", digit_bits=8),)
    preset = replace(SMALLEST, cores=cores, core_clk_freq=160_000_000)
    gateware = elaborate(tmp_path, BOARDS[board], preset)
    verilog = (gateware / "litegf.v").read_text()
    assert len(re.findall(r"(?m)^(PLLE2_ADV|EHXPLLL) ", verilog)) == 1
    assert re.search(r"(?s)\nlitegf_polymul [^;]*\.clk +\(core_clk\)", verilog)
    if board != "ulx3s":
        # Such a group would leave the paths between the two clocks untimed.
        assert "set_clock_groups" not in (gateware / "litegf.xdc").read_text()


@pytest.mark.parametrize(
    ("core_paths", "status", "outcome"),
    [
        ([("Setup", 10, 2)], 0, "62.5 MHz routed\ncore clock: 100 MHz asked, 125.0 MHz routed"),
        ([("Setup", 10, -2.5)], 2, "core clock reaches 80.0 MHz"),
        ([], 2, "no path was timed at the core clock"),
    ],
)
def test_vivado_is_held_to_both_clocks(build, stand_ins, core_paths, status, outcome):
    paths = [("Setup", 20, 4), *core_paths]
    stand_ins.vivado(slack=min(slack for *_, slack in paths), paths=paths)
    result, output = build(TWO_CLOCKS)
    assert result == status and outcome in output
