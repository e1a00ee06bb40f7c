"""The stack's gauge, its guard, and the room that the deepest commands leave."""

import re
import subprocess

import pytest

from litegf.host.bench.lab import measured_preset
from litegf.host.bench.suites.stack import MARGIN, deep_commands, deepest, depth_after
from litegf.host.transport.shell import CommandError, Shell
from litegf.soc.presets import PRESETS
from litegf.soc.simulator.process import SimulatorProcess
from litegf.targets import sim
from tests.conftest import TEST_COMMANDS

GUARD = 64


@pytest.fixture(scope="module")
def default_simulator():
    return sim.build(measured_preset(), extra_sources=TEST_COMMANDS)


def test_the_gauge_is_exact_and_each_word_of_the_guard_is_watched(small_simulator):
    with Shell(SimulatorProcess(small_simulator)) as shell:
        size = int(shell.command("info")["stack_bytes"])
        assert depth_after(shell, ["touch_stack 2004", "touch_stack 1500"]).used == 2004
        assert depth_after(shell, [f"touch_stack {size - GUARD}"]).used == size - GUARD
        for depth in range(size, size - GUARD, -4):
            with pytest.raises(CommandError, match="the stack overflowed"):
                shell.command(f"touch_stack {depth}")
            shell.command("touch_stack 1500")


# ECDH is deepest on `simd`, which the small SoC has alone.
@pytest.mark.long_except("small_simulator")
@pytest.mark.parametrize("simulator", ["default_simulator", "small_simulator"])
def test_the_deepest_commands_leave_a_margin(request, simulator):
    with Shell(SimulatorProcess(request.getfixturevalue(simulator))) as shell:
        depth = depth_after(shell, deep_commands(shell))
    assert 2000 < depth.used <= depth.size - MARGIN, depth


@pytest.mark.long
@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_leaves_a_margin(name):
    depth = deepest(PRESETS[name])
    least = 1500 if name == "link" else 2000  # it has neither HQC nor ECDH
    assert least < depth.used <= depth.size - MARGIN, depth


def test_no_frame_grows_with_its_input(default_simulator):
    """So one run of a path measures it. A frame of 2 KiB or more would show here too."""
    elf = default_simulator.images["main_ram"].with_suffix(".elf")
    code = subprocess.check_output(["riscv64-unknown-elf-objdump", "-d", elf], text=True)
    assert len(re.findall(r"\taddi?\tsp,sp,-\d", code)) > 100
    # Serial boot copies its loader to the stack, and the linker fixes that size.
    code = re.sub(r"(?s)<machine_offer_serial_boot>:.*?\n\n", "", code)
    assert not re.findall(r"\t(?:add|sub)\tsp,sp,[a-z].*", code)
