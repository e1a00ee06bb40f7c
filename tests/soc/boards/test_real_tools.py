"""Whole SoCs through yosys, nextpnr and Verilator."""

import random
import re
from argparse import Namespace
from dataclasses import replace

import pytest

from litegf.gateware.mpint import Mpint
from litegf.gateware.polymul import Polymul
from litegf.host import gf2x
from litegf.host.bench.suites import boards
from litegf.host.transport.shell import Shell
from litegf.soc.boards import flow
from litegf.soc.boards.artix7.toolchain import OpenXc7
from litegf.soc.presets import PRESETS, preset_on
from litegf.soc.simulator.process import SimulatorProcess
from litegf.targets import sim
from litegf.targets.boards import BOARDS
from tests.soc.boards.read_back import (
    assert_bitstream_holds_its_frames,
    assert_frames_are_upstreams,
)

pytestmark = pytest.mark.long


@pytest.mark.parametrize(("preset", "board"), boards.ARTIX_BUILDS.items())
def test_preset_builds_at_its_clocks(preset, board, tmp_path):
    device = BOARDS[board].device
    report = flow.build(flow.Design(board=BOARDS[board], preset=PRESETS[preset]), tmp_path)
    assert 1e6 * report.routed_mhz >= PRESETS[preset].sys_clk_freq
    assert 1e6 * report.routed_core_mhz >= PRESETS[preset].core_clk_freq
    assert "nextpnr" in report.tools[1]
    assert set(report.cores) == {core.name for core in PRESETS[preset].cores}
    for name, used in report.cores.items():
        assert used.luts > (200 if name == "modmul" else 500), name
    assert report.cores[PRESETS[preset].cores[0].name].block_rams > 0
    assert_bitstream_holds_its_frames(OpenXc7(device), device, tmp_path / "gateware")


@pytest.mark.parametrize(("preset", "board"), boards.ARTIX_BUILDS.items())
def test_presets_frames_are_upstreams(preset, board, tmp_path):
    device = BOARDS[board].device
    flow.build(flow.Design(board=BOARDS[board], preset=PRESETS[preset]), tmp_path)
    assert_frames_are_upstreams(OpenXc7(device), device, tmp_path / "gateware")


@pytest.mark.parametrize("board", ["arty-a7-35t", "ulx3s"])
def test_new_firmware_needs_no_synthesis_and_no_routing(board, tmp_path, capsys):
    preset, image = BOARDS[board].chosen_preset(Namespace(preset=None)), tmp_path / "mine.bin"
    shell = flow.build(flow.Design(board=BOARDS[board], preset=preset), tmp_path / "out")
    before = flow.bitstream(tmp_path / "out").read_bytes()
    image.write_bytes(random.Random(1).randbytes(5001))
    capsys.readouterr()
    mine = flow.build(
        flow.Design(board=BOARDS[board], preset=preset, image=image), tmp_path / "out"
    )
    assert not re.search("Synthesising|routing", capsys.readouterr().err)
    assert (mine.identity, mine.routed_mhz) == (shell.identity, shell.routed_mhz)
    assert flow.bitstream(tmp_path / "out").read_bytes()[256:] != before[256:]


def test_no_dsp_includes_the_cpu(tmp_path):
    preset = replace(PRESETS["small"], cores=(Mpint(),))
    design = flow.Design(board=BOARDS["arty-a7-35t"], preset=preset, dsp=False)
    assert flow.build(design, tmp_path, synth_only=True).total.dsps == 0


def test_two_clocks_on_artix_7(tmp_path):
    cores = (Polymul(max_bits=512, levels="", digit_bits=8),)
    preset = replace(
        PRESETS["small"], cores=cores, sys_clk_freq=60_000_000, core_clk_freq=120_000_000
    )
    report = flow.build(flow.Design(board=BOARDS["nexys-a7-50t"], preset=preset), tmp_path)
    assert report.routed_mhz >= 60 and report.routed_core_mhz >= 120


@pytest.mark.parametrize("name", ["standard", "full"])
def test_ulx3s_bitstream(name, tmp_path):
    board = BOARDS["ulx3s"]
    preset = board.chosen_preset(Namespace(preset=name))
    report = flow.build(flow.Design(board=board, preset=preset), tmp_path)
    assert report.routed_mhz >= 50 and (name == "full" or report.routed_core_mhz >= 100)
    assert b"LFE5U-85F-6CABGA381" in flow.bitstream(tmp_path).read_bytes()[:64]


@pytest.mark.parametrize("preset", ["small", "hqc"])
def test_the_35t_does_real_work(preset):
    p = 17_669
    a, b = (random.Random(seed).getrandbits(p) for seed in (1, 2))
    high, low = divmod(gf2x.multiply(a, b), 1 << p)
    with Shell(SimulatorProcess(sim.build(PRESETS[preset]))) as shell:
        assert shell.command("selftest")["cpu"] == "ok"
        assert shell.command(f"poly mul {p} {a:x} {b:x}").number() == high ^ low
        if preset == "small":
            assert shell.command(f"gf2m mul 233,74,0 {1 << 232:x} 2").number() == 1 << 74 | 1
        else:
            keys = shell.command(f"hqc keygen 1 {'01' * 32}")
            sent = shell.command(f"hqc encaps 1 {keys['pk']} {'02' * 16} {'03' * 16}")
            assert shell.command(f"hqc decaps 1 {keys['sk']} {sent['ct']}")["ss"] == sent["ss"]


def test_the_ulx3s_has_data_memory_for_its_largest_commands():
    p = 57_637
    a, b = (random.Random(seed).getrandbits(p) for seed in (1, 2))
    high, low = divmod(gf2x.multiply(a, b), 1 << p)
    with Shell(SimulatorProcess(sim.build(preset_on("full", "ulx3s")))) as shell:
        assert shell.command(f"poly mul {p} {a:x} {b:x}").number() == high ^ low
        keys = shell.command(f"hqc keygen 5 {'01' * 32}")
        sent = shell.command(f"hqc encaps 5 {keys['pk']} {'02' * 32} {'03' * 16}")
        assert shell.command(f"hqc decaps 5 {keys['sk']} {sent['ct']}")["ss"] == sent["ss"]
        assert shell.command("bench hqc")
