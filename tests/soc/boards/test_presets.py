"""Every preset and every board elaborates, with firmware that fits."""

import re
import subprocess
from argparse import Namespace
from dataclasses import replace

import pytest
from migen import Signal, run_simulation

from litegf.gateware.registry import CORES
from litegf.soc import firmware
from litegf.soc.boards import flow
from litegf.soc.boards.design import checksum
from litegf.soc.boards.system import BoardSoC, Leds
from litegf.soc.options import with_preset_options
from litegf.soc.presets import KIB, PRESETS, preset_on
from litegf.soc.system import litex_log
from litegf.targets import sim
from litegf.targets.boards import BOARDS

ARTY = BOARDS["arty-a7-35t"]
SMALLEST = replace(PRESETS["small"], cores=(CORES["modmul"](),), core_clk_freq=None)


def elaborate(folder, board, preset=SMALLEST, **options):
    """Without the shell, which takes long to compile."""
    (folder / "image").write_bytes(b"\x6f\0\0\0")
    design = flow.Design(board=board, preset=preset, image=folder / "image", **options)
    flow.elaborate(design, folder)
    return folder / "gateware"


@pytest.mark.long_except("hqc")  # the fullest
@pytest.mark.parametrize("name", PRESETS)
def test_preset_elaborates_with_the_shell_in_its_memory(name, tmp_path):
    design = flow.Design(board=ARTY, preset=PRESETS[name])
    gateware, _ = flow.elaborate(design, tmp_path)
    sources = {source.name for source in gateware.sources}
    assert {f"litegf_{core.name}.v" for core in design.preset.cores} <= sources
    banks = sorted(tmp_path.glob("gateware/litegf_main_ram*.init"))
    words = [word for bank in banks for word in bank.read_text().split()]
    verilog = (tmp_path / "gateware/litegf.v").read_text()
    assert all(f'$readmemh("{bank.name}"' in verilog for bank in banks)
    depths = re.findall(r"reg \[31:0\] (?:main_ram|sram)\w*\[0:(\d+)\]", verilog)
    assert all((int(last) + 1).bit_count() == 1 for last in depths)
    kib = design.preset.code_kib + design.preset.data_kib
    assert sum(int(last) + 1 for last in depths) * 4 == kib * KIB
    memory = b"".join(int(word, 16).to_bytes(4, "little") for word in words)
    assert len(memory) == design.preset.code_kib * KIB
    assert b"Self-test" in memory
    for feature in {"csidh", "ed25519"} & set(design.preset.omit):
        assert f"{feature}: wrong".encode() not in memory, "a self-test keeps its library linked"
    image = firmware.words(tmp_path / "software/image.bin")
    assert [int(word, 16) for word in words[: len(image) + 1]] == [*image, checksum(image)]
    identity = bytes.fromhex((tmp_path / "gateware/litegf_mem.init").read_text())
    assert identity == gateware.identity.encode() + b"\0"
    assert f'"{gateware.identity}"' in (tmp_path / "software/include/generated/soc.h").read_text()


def test_the_identity_follows_the_gateware_and_not_the_firmware(tmp_path):
    def identity(name, preset=SMALLEST):
        image = tmp_path / f"{name}.bin"
        image.write_text(name)
        design = flow.Design(board=ARTY, preset=preset, image=image, seed=len(name))
        return flow.elaborate(design, tmp_path / name)[0].identity

    assert identity("one") == identity("other") != identity("more", replace(SMALLEST, data_kib=32))


@pytest.mark.long
@pytest.mark.parametrize("name", CORES)
def test_the_whole_shell_links_with_any_one_core(name, tmp_path):
    preset = replace(PRESETS["full"], cores=(CORES[name](),))
    flow.elaborate(flow.Design(board=ARTY, preset=preset), tmp_path)
    assert b"usage: bench" in (tmp_path / "software/image.bin").read_bytes()


@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_board_elaborates_for_its_own_part(board, tmp_path):
    gateware = elaborate(tmp_path, board)
    verilog = (gateware / "litegf.v").read_text()
    assert board.device.part in verilog.replace("xc7a35ti", "xc7a35t")
    assert re.search("PLLE2_ADV|EHXPLLL", verilog)
    assert {"polymul", "gf2m", "simd"} <= {core.name for core in PRESETS[board.preset].cores}


@pytest.mark.parametrize("name", ["arty-a7-100t", "nexys-a7-100t"])
def test_the_largest_boards_carry_every_core_that_full_has_room_for(name):
    wanted = {core() for core in CORES.values() if core.name not in ("lattice", "channel")}
    assert set(PRESETS[BOARDS[name].preset].cores) == wanted


def test_the_loader_knows_every_board():
    try:
        listing = subprocess.check_output(["openFPGALoader", "--list-boards"], text=True)
    except FileNotFoundError:
        pytest.skip("openFPGALoader is not installed")
    assert {board.loader_name for board in BOARDS.values()} <= set(listing.split())


def test_board_clock_needs_no_pll_and_dsps_can_go(tmp_path):
    preset = replace(SMALLEST, cores=(CORES["mpint"](),), sys_clk_freq=100_000_000)
    gateware = elaborate(tmp_path, ARTY, preset, dsp=False)
    assert not re.search("PLLE2|MMCM", (gateware / "litegf.v").read_text())
    assert "synth_design -directive default -max_dsp 0" in (gateware / "litegf.tcl").read_text()
    assert "dsp=False" in (tmp_path / "software/include/generated/litegf.h").read_text()


def test_refuses_a_clock_that_the_pll_cannot_make(tmp_path):
    with litex_log(tmp_path / "log"), pytest.raises(ValueError, match="can't make 1 MHz"):
        BoardSoC(ARTY, replace(SMALLEST, sys_clk_freq=1_000_000), ident="")


def test_leds():
    pads, seen = Signal(4, name="pads"), set()
    leds = Leds(pads, board_hz=4, sys_hz=8)

    def watch():
        for outcome in ("passed", "failed"):
            yield getattr(leds.outcome.fields, outcome).eq(1)
            for _ in range(64):
                yield
                seen.add((yield pads))

    run_simulation(leds, watch(), clocks={"sys": 10, "board": 6})
    assert seen == {outcome | beats for outcome in (0b0100, 0b1100) for beats in range(4)}


@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_simulator_takes_a_boards_preset(board):
    own = preset_on(board.preset, board.name)
    assert sim.chosen_preset(Namespace(board=board.name, preset=None)) == own
    assert (
        sim.chosen_preset(Namespace(board=board.name, preset="hqc")).cores == PRESETS["hqc"].cores
    )
    full = sim.chosen_preset(Namespace(board=board.name, preset="full"))
    assert bool(full.omit) == (board.name == "ulx3s") and "bench" not in full.omit


@pytest.mark.long
@pytest.mark.parametrize("cfu", [True, False], ids=["cfu", "bus"])
def test_the_ulx3s_has_room_for_its_full_shell(tmp_path, cfu):
    preset = with_preset_options(preset_on("full", "ulx3s"), Namespace(cfu=cfu))
    flow.elaborate(flow.Design(board=BOARDS["ulx3s"], preset=preset), tmp_path)
    shell = (tmp_path / "software/image.bin").read_bytes()
    assert b"usage: bench" in shell and b"usage: image" not in shell


@pytest.mark.long
@pytest.mark.parametrize("name", PRESETS)
def test_the_shell_fits_without_custom_instructions_too(name, tmp_path):
    preset = with_preset_options(PRESETS[name], Namespace(cfu=False))
    flow.elaborate(flow.Design(board=ARTY, preset=preset), tmp_path)
    assert b"Self-test" in (tmp_path / "software/image.bin").read_bytes()
