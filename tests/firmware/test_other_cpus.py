"""The shell on CPUs without `mcycle`, caches or a multiplier."""

import subprocess
from dataclasses import replace

import pytest

from litegf.host.transport.shell import Shell
from litegf.soc import firmware
from litegf.soc.simulator.process import SimulatorProcess
from litegf.targets import sim
from tests.conftest import TESTS, small_preset


@pytest.mark.long
@pytest.mark.parametrize(
    ("cpu", "variant"), [("vexriscv", "standard"), ("vexriscv", "minimal"), ("picorv32", None)]
)
def test_the_shell_computes_and_the_timer_counts(cpu, variant):
    preset = replace(small_preset(), cpu_type=cpu, cpu_variant=variant)
    simulator = sim.build(preset, extra_sources=[TESTS / "firmware/commands/shell.c"])
    with Shell(SimulatorProcess(simulator), checksums=True) as shell:
        assert shell.command("gf mul 11b 57 83").number() == 0xC1
        word = shell.command("rs encode qr,n=13,k=9 313233343536373839").bytes("codeword")
        assert word == b"123456789" + bytes.fromhex("6567c5f6")
        assert 50_000 <= shell.command("misbehave spin 50000").cycles < 51_000
        assert shell.command("selftest")["selftest"] == "ok"


@pytest.mark.parametrize("cpu", ["rocket", "mor1kx"])
def test_a_cpu_of_another_kind_is_refused(cpu):
    with pytest.raises(ValueError, match="needs a 32-bit RISC-V CPU"):
        firmware.check_shell(replace(small_preset(), cpu_type=cpu))


@pytest.mark.parametrize(
    ("sram", "main_ram", "chosen"),
    [(0x2000, 0x80000, "main_ram"), (0x4000, 0x400000, "sram"), (0x8000, 0x10000000, "main_ram")],
)
def test_the_data_avoid_a_small_sram_and_use_a_dram(tmp_path, sram, main_ram, chosen):
    generated = tmp_path / "software/include/generated"
    generated.mkdir(parents=True)
    for name in ("litegf.h", "../../common.mak"):
        (generated / name).touch()
    (generated / "variables.mak").write_text("SOC_DIRECTORY=.\nBUILDINC_DIRECTORY=software/include")
    sizes = f"#define SRAM_SIZE {sram:#010x}\n#define MAIN_RAM_SIZE {main_ram:#010x}\n"
    (generated / "mem.h").write_text(sizes)
    command = ["make", "-sf", firmware.SOURCES / "Makefile", "BUILD_DIR=.", "shell.variables.ld"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert f'"variables", {chosen})' in (tmp_path / "shell.variables.ld").read_text()
